//! Declare a verb once, as a clap struct, and get it on the command line and as an MCP tool.
