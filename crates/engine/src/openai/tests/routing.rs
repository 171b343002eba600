use super::*;
use crate::trials::Model;
use reflexion_core::connection::Connections;

const FAR: &str = "https://far.test:8443/v1";
/// It begins with the other key, which must not leave its end behind.
const FAR_KEY: &str = "sk-test/0123456789-and-more";

fn named(name: &str, base_url: &str, key: &str) -> Connection {
    Connection { name: name.into(), ..Connection::new(base_url, "tiny", key).unwrap() }
}

fn both() -> Connections {
    Connections { others: vec![named("Far", FAR, FAR_KEY)], ..named("Near", BASE, KEY).into() }
}

struct Two(Router<Server, Time>, Time);

impl Two {
    fn new(near: &[Answer], far: &[Answer]) -> Self {
        let time = Time::default();
        let server = |to: &Connection| {
            Server::new(if to.name == "Far" { far } else { near }.to_vec(), time.clone())
        };
        Self(Router::new(both(), server, time.clone(), &Quirks::default()), time)
    }

    fn ask(&self, name: Option<&str>) -> Result<Reply, String> {
        let connection = name.map(String::from);
        let request = Request { connection, temperature: Some(0.5), ..request() };
        self.1.run(self.0.complete(&request, &|_| {}, &async || {})).map_err(|it| it.to_string())
    }

    fn got(&self, server: usize) -> Vec<HttpRequest> {
        self.0.clients[server].transport.requests.borrow().clone()
    }
}

#[test]
fn a_request_goes_to_the_connection_that_it_names_with_that_key_alone() {
    let two = Two::new(&[says("near")], &[says("far")]);
    for (name, text) in [(None, "near"), (Some("Near"), "near"), (Some("far"), "far")] {
        assert_eq!(two.ask(name).unwrap().text, text);
    }
    for (server, base_url, key, count) in [(0, BASE, KEY, 2), (1, FAR, FAR_KEY, 1)] {
        assert_eq!(two.got(server).len(), count);
        for HttpRequest { url, headers, body } in two.got(server) {
            assert_eq!(url, format!("{base_url}/chat/completions"));
            assert_eq!(headers[1..], [("Authorization", format!("Bearer {key}"))]);
            assert!(!body.unwrap().contains("connection"));
        }
    }
}

#[test]
fn no_server_stands_in_for_a_missing_one() {
    let two = Two::new(&[says("near")], &[says("far")]);
    assert_has(two.ask(Some("Hosted")).unwrap_err(), "no connection named “Hosted”");
    assert_eq!((two.got(0).len(), two.got(1).len()), (0, 0));
}

#[test]
fn every_key_is_taken_out_of_what_any_server_says() {
    let echo = format!("{KEY} {FAR_KEY}");
    let answers = [says(&echo), error(401, &echo)];
    let two = Two::new(&answers, &answers);
    for name in [Some("Near"), Some("Far")] {
        assert_eq!(two.ask(name).unwrap().text, "[key] [key]");
        let refusal = two.ask(name).unwrap_err();
        assert!(refusal.contains("[key] [key]") && !refusal.contains("more"), "{refusal}");
    }
    assert_eq!(two.0.without_secrets(&echo), "[key] [key]");
}

#[test]
fn an_error_names_the_connection_and_not_its_address() {
    let gateway = error(400, &format!("{FAR}/chat/completions failed at far.test"));
    let mut down = Two::new(&[says("near")], &[Answer::Opaque]);
    down.0.clients[1].transport.running = false;
    for (two, words) in [
        (down, "Could not reach the server."),
        (Two::new(&[says("near")], &[http(404, "")]), "no chat API"),
        (Two::new(&[says("near")], &[gateway]), "[server]/chat/completions failed at [server]"),
    ] {
        let refusal = two.ask(Some("Far")).unwrap_err();
        assert_has(&refusal, "On the connection “Far”");
        assert_has(&refusal, words);
        assert!(!refusal.contains("far.test"), "{refusal}");
    }
}

#[test]
fn what_one_server_refuses_another_is_still_sent() {
    let refusal = error(400, "Unsupported parameter: 'temperature' is not supported.");
    let two = Two::new(&[refusal, says("near")], &[says("far")]);
    assert!(two.ask(None).unwrap().went_without("temperature"));
    assert!(!two.ask(Some("Far")).unwrap().went_without("temperature"));
    assert_has(two.got(1)[0].body.clone().unwrap(), "temperature");
}

#[test]
fn a_name_is_suggested_from_the_preset_and_never_from_the_host() {
    let taken = [named("ollama", "http://localhost:11434/v1", "")];
    for (base_url, name) in [
        ("https://api.openai.com/v1", "OpenAI"),
        ("https://acme.openai.azure.com/openai/v1", "Azure OpenAI"),
        ("http://192.168.1.9:11434/v1", "Ollama 2"),
        ("http://localhost:9/v1", "Local"),
        ("https://llm.acme.test/v1", "Server"),
        ("in-page", "In-page"),
    ] {
        assert_eq!(Connection::suggested_name(base_url, &taken), name);
    }
}

#[test]
fn a_connection_that_would_be_mistaken_or_tell_too_much_is_refused() {
    let third = "https://third.test/v1";
    for (name, base_url, words) in [
        ("far", third, "already named"),
        ("Third", FAR, "“Far” already has this base URL"),
        ("At Third.test", third, "host or a key"),
        (KEY, third, "host or a key"),
        ("a@b", third, "1 to 40"),
        ("", third, "1 to 40"),
    ] {
        let refusal = Connections::with(Some(both()), None, named(name, base_url, "")).unwrap_err();
        assert_has(refusal, words);
    }
}

#[test]
fn an_old_name_follows_its_server_and_no_other() {
    let changed = |all, was, name, base_url| {
        Connections::with(Some(all), was, named(name, base_url, "")).unwrap()
    };
    let renamed = changed(both(), Some(FAR), "Judge", FAR);
    assert_eq!(renamed.name_for(Some("Far")).as_deref(), Some("Judge"));
    let third = "https://third.test/v1";
    assert!(changed(renamed.clone(), Some(FAR), "Third", third).find(Some("Far")).is_err());
    assert_eq!(changed(renamed, None, "Far", third).find(Some("Far")).unwrap().base_url, third);
    assert_eq!(Connections::from(both().default).name_for(None), None);
}
