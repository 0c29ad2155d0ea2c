//! A Ruby project on disk: its config, files and baseline.
