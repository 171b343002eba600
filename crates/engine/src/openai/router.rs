//! Giving each request to the client of the connection that it names.

use super::{Client, Quirks, Transport};
use crate::trials::Model;
use reflexion_core::Clock;
use reflexion_core::connection::{Connection, Connections, Key, Preset, Url};
use reflexion_core::record::{Progress, Reply, Request, Wait};
use reflexion_core::text::{Arg, Message};

const ADDRESS_MASK: &str = "[server]";

pub struct Router<T, C> {
    connections: Connections,
    /// One for each connection, in their order.
    pub(super) clients: Vec<Client<T, C>>,
}

impl<T: Transport, C: Clock + Clone> Router<T, C> {
    pub fn new(
        connections: Connections,
        transport: impl Fn(&Connection) -> T,
        clock: C,
        quirks: &Quirks,
    ) -> Self {
        // What one server says goes into prompts for another, so each client hides every key.
        let mut keys: Vec<_> = connections.iter().map(|one| one.key.clone()).collect();
        keys.sort_by(Key::order);
        let client = |to: &Connection| {
            Client::new(to.clone(), transport(to), clock.clone(), quirks.clone()).hiding(&keys)
        };
        let clients = connections.iter().map(client).collect();
        Self { connections, clients }
    }
}

impl<T: Transport, C: Clock> Router<T, C> {
    pub fn connections(&self) -> &Connections {
        &self.connections
    }

    fn client_for(&self, request: &Request) -> Result<&Client<T, C>, Message> {
        let wanted = self.connections.find(request.connection.as_deref())?;
        let at = self.connections.iter().position(|one| std::ptr::eq(one, wanted));
        Ok(&self.clients[at.unwrap_or_default()])
    }

    /// `cause` fit for a record, which is shared: it says which connection, and not where that is.
    fn worded(&self, cause: Message, request: &Request) -> Message {
        let cause = self.without_addresses(cause);
        match &request.connection {
            Some(name) => {
                Message::new("client.on-connection").with("name", name).with_message("cause", cause)
            }
            None => cause,
        }
    }

    fn without_addresses(&self, Message { code, args }: Message) -> Message {
        let clean = |(name, arg): (String, Arg)| match arg {
            // The page's own address, which a server has to be told to allow.
            Arg::Text(_) if name == "origin" => (name, arg),
            Arg::Text(text) => (name, Arg::Text(self.masked(text))),
            Arg::Message(inner) => (name, Arg::Message(self.without_addresses(inner))),
        };
        match &*code {
            "client.unreachable" => Message::new("client.out-of-reach"),
            "client.wrong-path" => Message::new("client.no-api"),
            "client.fix.use-url" => Message::new("client.fix.test-for-url"),
            _ => Message { args: args.into_iter().map(clean).collect(), code },
        }
    }

    /// A gateway's error page may give the address that was asked for.
    fn masked(&self, mut text: String) -> String {
        for server in self.connections.iter().filter(|one| one.preset() != Preset::InPage) {
            let Url { authority, host, .. } = Url::split(&server.base_url);
            // A provider's host is in its advice, and is no secret unless it names a customer.
            let is_public = host == Url::split(server.preset().base_url()).host;
            let hosts = [authority, host].into_iter().filter(|it| it.contains(['.', ':']));
            let hosts = hosts.filter(|it| !is_public || *it != host);
            for address in std::iter::once(server.base_url.as_str()).chain(hosts) {
                text = text.replace(address, ADDRESS_MASK);
            }
        }
        text
    }
}

impl<T: Transport, C: Clock> Model for Router<T, C> {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        leave: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        let overhear = |news| match news {
            Progress::Waiting(wait) => progress(Progress::Waiting(Wait {
                cause: self.worded(wait.cause, request),
                ..wait
            })),
            news => progress(news),
        };
        // Or every future around it would hold it, and their copies overflow a worker's stack.
        let reply = Box::pin(self.client_for(request)?.complete(request, &overhear, leave)).await;
        reply.map_err(|cause| self.worded(cause, request))
    }

    fn server(&self, request: &Request) -> String {
        let found = self.connections.find(request.connection.as_deref());
        found.map(|to| format!("{}{}", self.connections.salt, to.base_url)).unwrap_or_default()
    }

    fn without_secrets(&self, text: &str) -> String {
        self.clients[0].without_secrets(text)
    }
}
