//! Tools written for `rmcp`, with its own macros.

#[path = "../../../work.rs"]
mod work;

use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use work::{Greeting, greet, with_verbs};

struct Server {
    router: ToolRouter<Self>,
}

macro_rules! tools {
    ($($verb:ident $function:ident)*) => {
        $(
            #[derive(serde::Deserialize, schemars::JsonSchema)]
            struct $verb {
                /// Whom to greet.
                name: String,
                /// How often.
                times: Option<u8>,
                /// Use capitals.
                #[serde(default)]
                loud: bool,
            }
        )*

        #[tool_router]
        impl Server {
            $(
                #[tool(description = "Greet somebody.")]
                fn $function(&self, Parameters(it): Parameters<$verb>) -> Json<Greeting> {
                    Json(greet(&it.name, it.times.unwrap_or(1), it.loud))
                }
            )*
        }
    };
}
with_verbs!(tools);

#[tool_handler(router = self.router)]
impl ServerHandler for Server {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = Server { router: Server::tool_router() };
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
