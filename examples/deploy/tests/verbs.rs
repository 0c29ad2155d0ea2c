//! The verbs against a mock of the platform, and the real client against a local socket.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use deploy::platform::{Platform, Service};
use rigor_core::App;
use rigor_core::parity::Parity;
use serde_json::json;

/// One service, which gains a ready replica each time that it has been looked at.
struct Mock(Mutex<Service>);

#[async_trait::async_trait]
impl Platform for Mock {
    async fn services(&self) -> anyhow::Result<Vec<Service>> {
        let mut service = self.0.lock().unwrap();
        let seen = service.clone();
        service.ready = service.replicas.min(service.ready + 1);
        Ok(vec![seen])
    }

    async fn release(&self, _: &str, version: &str) -> anyhow::Result<()> {
        let mut service = self.0.lock().unwrap();
        (service.version, service.ready) = (version.to_owned(), 0);
        Ok(())
    }
}

fn mocked() -> App {
    let web = Service { name: "web".into(), version: "1.0".into(), ready: 3, replicas: 3 };
    deploy::app().with_state::<dyn Platform>(Arc::new(Mock(Mutex::new(web))))
}

#[test]
fn a_release_needs_consent_and_is_then_watched() {
    let app = mocked();
    let mut call = json!({"service": "web", "version": "1.1"});
    let refusal = app.call("deploy_release", call.clone()).unwrap_err().envelope();
    assert_eq!(refusal["error"]["plan"]["steps"][0], "Replace 3 replicas of 1.0 with 1.1");
    assert_eq!(app.run(["deploy", "status"]).stdout, "web 1.0: 3 of 3 ready\n");

    call["confirm"] = true.into();
    assert_eq!(app.call("deploy_release", call).unwrap().structured.unwrap()["ready"], 0);
    let watched = app.call("deploy_watch", json!({"service": "web", "interval": 10})).unwrap();
    assert_eq!(watched.structured.unwrap()["ready"], 3);
}

#[test]
fn only_a_person_releases_to_production() {
    let app = mocked();
    let call = json!({"service": "web", "version": "1.1", "stage": "production", "confirm": true});
    assert_eq!(app.call("deploy_release", call).unwrap_err().code(), "access_denied");
    let typed = app.run(["deploy", "release", "web", "1.1", "--stage=production", "--yes"]);
    assert_eq!(typed.stdout, "web 1.1: 0 of 3 ready\n");
}

#[test]
fn a_caller_can_give_neither_the_token_nor_the_endpoint() {
    for key in ["token", "endpoint"] {
        let error = mocked().call("deploy_status", json!({key: "http://localhost"})).unwrap_err();
        assert!(error.message().starts_with(&format!("there is no key `{key}`")), "{error}");
    }
}

#[test]
fn a_short_list_and_a_missing_service_say_so() {
    let reply = mocked().call("deploy_status", json!({"limit": 0})).unwrap();
    assert_eq!(reply.warnings, ["only 0 of 1 services are shown"]);
    let error = mocked().call("deploy_watch", json!({"service": "db"})).unwrap_err();
    assert_eq!((error.code(), error.message()), ("failed", "there is no service `db`"));
}

#[test]
fn the_real_client_sends_the_token() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("--endpoint=http://{}", listener.local_addr().unwrap());
    let platform = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let body = json!([{"name": "web", "version": "2", "ready": 1, "replicas": 1}]);
        write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}").unwrap();
        head
    });
    let outcome = deploy::app().run(["deploy", "status", &endpoint, "--token=sesame"]);
    assert_eq!(outcome.stdout, "web 2: 1 of 1 ready\n", "{}", outcome.stderr);
    let head = platform.join().unwrap();
    assert_eq!(head[0], "GET /staging/services HTTP/1.1");
    assert!(head.contains(&"authorization: Bearer sesame".to_owned()));
}

#[test]
fn the_surfaces_agree() {
    Parity::new(mocked(), "tests/catalog.json").assert();
}
