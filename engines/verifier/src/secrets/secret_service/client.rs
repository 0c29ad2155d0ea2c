//! The few calls of the Secret Service's D-Bus interface that keep and fetch an item.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio_dbus::{ObjectPath, ObjectPathBuf, Signature};
use tokio_dbus_runtime::{Arguments, Connection, Decode, Encode, Incoming, Reply, Value};

pub(super) const BUS_NAME: &str = "org.freedesktop.secrets";
const SERVICE: &ObjectPath = ObjectPath::new_const(b"/org/freedesktop/secrets");
/// What the service gives in the place of an object that there is not.
const NOTHING: &ObjectPath = ObjectPath::ROOT;
/// How long the user has to answer a request for the keyring's password.
const PROMPT_LIMIT: Duration = Duration::from_secs(120);

pub(super) type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;
pub(super) type Attributes<'a> = BTreeMap<&'a str, &'a str>;

pub(super) struct Client {
    bus: Connection,
    session: ObjectPathBuf,
}

impl Client {
    /// The session is not encrypted. Whoever can listen on a user's bus can also ask for the items.
    pub(super) async fn connect() -> Result<Self> {
        let mut client = Self { bus: super::bus::connect().await?, session: NOTHING.to_owned() };
        let mut request = arguments("sv")?;
        request.store("plain").store_variant(Signature::STRING, "");
        let reply = client.call(SERVICE, "Service", "OpenSession", &request).await?;
        (_, client.session) = reply.read::<(Value, _)>()?;
        Ok(client)
    }

    /// The items that have `attributes`, in any collection. They are unlocked.
    pub(super) async fn find(&mut self, attributes: &Attributes<'_>) -> Result<Vec<ObjectPathBuf>> {
        let mut request = arguments("a{ss}")?;
        let reply = self.call(SERVICE, "Service", "SearchItems", request.store(attributes)).await?;
        let (unlocked, locked): (Vec<_>, Vec<_>) = reply.read()?;
        if !locked.is_empty() {
            self.unlock(&locked).await?;
        }
        Ok([unlocked, locked].concat())
    }

    pub(super) async fn read(&mut self, item: &ObjectPath) -> Result<Vec<u8>> {
        let mut request = arguments("o")?;
        let reply = self.call(item, "Item", "GetSecret", request.store(&self.session)).await?;
        let (_session, _parameters, secret): (ObjectPathBuf, Vec<u8>, _) = reply.read()?;
        Ok(secret)
    }

    pub(super) async fn write(&mut self, item: &ObjectPath, secret: &[u8]) -> Result<()> {
        let mut request = arguments("(oayays)")?;
        request.store(self.parcel(secret));
        self.call(item, "Item", "SetSecret", &request).await.map(drop)
    }

    /// Adds an item to the default collection.
    pub(super) async fn create(
        &mut self,
        label: &str,
        attributes: &Attributes<'_>,
        secret: &[u8],
    ) -> Result<()> {
        let collection = self.default_collection().await?;
        let mut request = arguments("a{sv}(oayays)b")?;
        request
            .store_variant_dict()
            .entry("org.freedesktop.Secret.Item.Label", Signature::STRING, label)
            .entry("org.freedesktop.Secret.Item.Attributes", Signature::new("a{ss}")?, attributes);
        let replaces = true;
        request.store(self.parcel(secret)).store(replaces);
        let reply = self.call(&collection, "Collection", "CreateItem", &request).await?;
        let (_item, prompt): (ObjectPathBuf, ObjectPathBuf) = reply.read()?;
        self.show(&prompt).await
    }

    pub(super) async fn delete(&mut self, item: &ObjectPath) -> Result<()> {
        let reply = self.call(item, "Item", "Delete", &Arguments::empty()).await?;
        self.show(&reply.read::<ObjectPathBuf>()?).await
    }

    async fn default_collection(&mut self) -> Result<ObjectPathBuf> {
        let mut request = arguments("s")?;
        let reply = self.call(SERVICE, "Service", "ReadAlias", request.store("default")).await?;
        let collection: ObjectPathBuf = reply.read()?;
        if *collection == *NOTHING {
            return Err("there is no default keyring".into());
        }
        self.unlock(std::slice::from_ref(&collection)).await.map(|()| collection)
    }

    async fn unlock(&mut self, objects: &[ObjectPathBuf]) -> Result<()> {
        let mut request = arguments("ao")?;
        let reply = self.call(SERVICE, "Service", "Unlock", request.store(objects)).await?;
        let (_unlocked, prompt): (Vec<ObjectPathBuf>, ObjectPathBuf) = reply.read()?;
        self.show(&prompt).await
    }

    /// Has the service ask the user, if it wants to, and waits for the answer.
    async fn show(&mut self, prompt: &ObjectPath) -> Result<()> {
        if prompt == NOTHING {
            return Ok(());
        }
        self.bus.add_match(&format!("type='signal',member='Completed',path='{prompt}'")).await?;
        let (mut request, parent_window) = (arguments("s")?, "");
        self.call(prompt, "Prompt", "Prompt", request.store(parent_window)).await?;
        match tokio::time::timeout(PROMPT_LIMIT, self.is_dismissed(prompt)).await {
            Ok(Ok(false)) => Ok(()),
            Ok(Ok(true)) => Err("the keyring's prompt was dismissed".into()),
            Ok(Err(cause)) => Err(cause),
            Err(_) => Err("the keyring's prompt was not answered".into()),
        }
    }

    async fn is_dismissed(&mut self, prompt: &ObjectPath) -> Result<bool> {
        loop {
            if let Incoming::Signal(signal) = self.bus.next().await?
                && (signal.path(), signal.member()) == (prompt, "Completed")
            {
                return Ok(bool::decode(&mut signal.body())?);
            }
        }
    }

    /// A secret as it is sent: the session, the cipher's parameters, the value and its type.
    fn parcel(&self, secret: &[u8]) -> impl Encode {
        (&self.session, &[0_u8; 0], secret, "application/octet-stream")
    }

    async fn call(
        &mut self,
        object: &ObjectPath,
        interface: &str,
        method: &str,
        request: &Arguments,
    ) -> Result<Reply> {
        let interface = format!("org.freedesktop.Secret.{interface}");
        Ok(self.bus.call(BUS_NAME, object, &interface, method, request).await?)
    }
}

fn arguments(signature: &str) -> Result<Arguments> {
    Ok(Arguments::new(Signature::new(signature)?)?)
}
