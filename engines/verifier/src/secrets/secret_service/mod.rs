//! Linux's Secret Service, such as GNOME Keyring, KWallet or KeePassXC, as a store of `keyring_core`.
//!
//! An item has the label and attributes that the `keyring` crates give it, so each finds the other's.

mod bus;
mod client;

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;
use std::{panic, thread};

use keyring_core::api::{CredentialApi, CredentialStoreApi};
use keyring_core::{Credential, Entry, Error, Result};

use self::client::{Attributes, Client};

pub(super) struct Store;

struct Item {
    service: String,
    user: String,
}

impl Store {
    /// Fails if this login has no session bus, or no service on it.
    pub(super) fn new() -> Result<Arc<Self>> {
        with_client(async |_| Ok(Arc::new(Self)))
    }
}

impl CredentialStoreApi for Store {
    fn vendor(&self) -> String {
        "Secret Service".into()
    }

    fn id(&self) -> String {
        client::BUS_NAME.into()
    }

    fn build(&self, service: &str, user: &str, _: Option<&HashMap<&str, &str>>) -> Result<Entry> {
        let item = Item { service: service.to_owned(), user: user.to_owned() };
        Ok(Entry::new_with_credential(Arc::new(item)))
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

impl Item {
    fn attributes(&self) -> Attributes<'_> {
        [("service", &*self.service), ("username", &*self.user)].into()
    }
}

impl CredentialApi for Item {
    fn set_secret(&self, secret: &[u8]) -> Result<()> {
        let (label, attributes) =
            (format!("keyring:{}@{}", self.user, self.service), self.attributes());
        with_client(async |client| match client.find(&attributes).await?.first() {
            Some(item) => client.write(item, secret).await,
            None => client.create(&label, &attributes, secret).await,
        })
    }

    fn get_secret(&self) -> Result<Vec<u8>> {
        let found =
            with_client(async |client| match client.find(&self.attributes()).await?.first() {
                Some(item) => client.read(item).await.map(Some),
                None => Ok(None),
            });
        found?.ok_or(Error::NoEntry)
    }

    fn delete_credential(&self) -> Result<()> {
        let was_there = with_client(async |client| {
            let items = client.find(&self.attributes()).await?;
            for item in &items {
                client.delete(item).await?;
            }
            Ok(!items.is_empty())
        });
        was_there?.then_some(()).ok_or(Error::NoEntry)
    }

    fn get_credential(&self) -> Result<Option<Arc<Credential>>> {
        self.get_secret().map(|_| None)
    }

    fn get_specifiers(&self) -> Option<(String, String)> {
        Some((self.service.clone(), self.user.clone()))
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

/// Does `work` on a thread of its own, since the caller may be within a runtime already.
fn with_client<T: Send>(
    work: impl AsyncFnOnce(&mut Client) -> client::Result<T> + Send,
) -> Result<T> {
    let run = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { work(&mut Client::connect().await?).await })
    };
    let outcome = thread::scope(|scope| scope.spawn(run).join());
    outcome.unwrap_or_else(|it| panic::resume_unwind(it)).map_err(Error::PlatformFailure)
}
