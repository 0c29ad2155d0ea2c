//! What carries a session's messages.

use std::pin::Pin;

use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::auth::AuthClient;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransport, StreamableHttpError};

use super::process::Pipes;

type Sent = Result<(), StreamableHttpError<reqwest::Error>>;

/// One type for both transports, so that rmcp's client is compiled only once.
pub(super) enum Carrier {
    Pipes(Pipes),
    Http(Box<StreamableHttpClientTransport<AuthClient<reqwest::Client>>>),
}

impl Transport<RoleClient> for Carrier {
    type Error = StreamableHttpError<reqwest::Error>;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Sent> + Send + 'static {
        let sending: Pin<Box<dyn Future<Output = Sent> + Send>> = match self {
            Self::Pipes(pipes) => {
                Box::pin(std::future::ready(pipes.send(&message).map_err(Into::into)))
            }
            Self::Http(http) => Box::pin(http.send(message)),
        };
        sending
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        match self {
            Self::Pipes(pipes) => pipes.receive().await,
            Self::Http(http) => http.receive().await,
        }
    }

    async fn close(&mut self) -> Sent {
        match self {
            Self::Pipes(_) => Ok(()),
            Self::Http(http) => http.close().await,
        }
    }
}
