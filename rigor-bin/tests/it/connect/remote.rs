use serde_json::Value;

use super::mock::{Mock, response};
use super::{Project, SECRET};

fn signed_in() -> (Project, Mock) {
    let (project, mock) = (Project::new(), Mock::start());
    project.ok(&["connect", "s", "--url", &mock.url()], "");
    (project, mock)
}

fn sign_ins(mock: &Mock) -> usize {
    mock.requests("/authorize?").len()
}

#[test]
fn sends_a_header_to_its_own_url_only() {
    let (project, mock, other) = (Project::new(), Mock::start(), Mock::start());
    mock.state().tokens.push((SECRET.into(), "read".into()));
    let connect = ["connect", "s", "--url", &mock.url(), "--header", "Authorization"];
    let refused = project.run(&connect, "Bearer wrong\n");
    assert!(refused.exit == 69 && refused.stderr.contains("did not let us in"), "{refused:?}");
    project.ok(&connect, &format!("Bearer {SECRET}\n"));
    assert_eq!(project.ok(&["call", "s", "read"], "").stdout, "[hidden]\n");

    mock.state().canned = Some(response(307, &format!("location: {}\r\n", other.url()), ""));
    project.fails(&["connect", "s"], 69, "307");
    let moved = project.sandbox.read(super::FILE).replace(&mock.url(), &other.url());
    project.sandbox.write(super::FILE, moved);
    project.fails(&["connect", "s"], 64, "needs a value for `Authorization`");
    assert_eq!((other.requests("").len(), sign_ins(&mock)), (0, 0));
}

#[test]
fn signs_in_once_and_renews_in_silence() {
    let (project, mock) = signed_in();
    let again = project.ok(&["call", "s", "read"], "");
    assert_eq!((&*again.stdout, &*again.stderr), ("[hidden]\n", ""));
    mock.state().tokens.clear();
    project.ok(&["call", "s", "read"], "");
    project.ok(&["call", "s", "read"], "");
    assert_eq!((sign_ins(&mock), mock.requests("grant_type=refresh_token").len()), (1, 1));
    project.ok(&["connect", "s", "--forget"], "");
    assert_eq!(sign_ins(&mock), 2);
}

#[test]
fn asks_for_a_further_scope_with_those_that_it_has() {
    let (project, mock) = signed_in();
    project.ok(&["call", "s", "write"], "");
    project.ok(&["call", "s", "write"], "");
    assert_eq!((sign_ins(&mock), mock.requests("scope=read+write").len()), (2, 1));
}

#[test]
fn sends_nothing_of_one_issuer_to_the_next() {
    let (project, mock) = signed_in();
    mock.state().issuer = 1;
    mock.state().requests.clear();
    project.ok(&["call", "s", "read"], "");
    assert_eq!(mock.requests("client_id=client-of-1").len(), 1);
    for old in ["client-of-0", &format!("{SECRET}-0"), "grant_type=refresh_token"] {
        assert_eq!(mock.requests(old), [""; 0]);
    }
}

#[test]
fn binds_the_operators_client_to_its_first_issuer() {
    let (project, mock) = (Project::new(), Mock::start());
    project.ok(
        &["connect", "s", "--url", &mock.url(), "--client-id", "ours", "--client-secret"],
        SECRET,
    );
    mock.state().issuer = 1;
    project.fails(&["connect", "s"], 69, "but the client is registered with");
    assert_eq!(mock.requests("/issuer1/").len() + mock.requests("/register").len(), 0);
    project.ok(&["connect", "s", "--forget", "--client-secret"], SECRET);
}

#[test]
fn discards_a_grant_with_no_issuer_for_that_server_only() {
    let (project, mock) = signed_in();
    let stored =
        project.sandbox.path("credentials").read_dir().unwrap().next().unwrap().unwrap().path();
    project.ok(&["connect", "t", "--url", &mock.url()], "");
    let mut grant: Value = std::fs::read_to_string(&stored).unwrap().parse().unwrap();
    grant["credentials"]["issuer"].take().as_str().expect("it had one");
    std::fs::write(&stored, grant.to_string()).unwrap();

    mock.state().requests.clear();
    assert_eq!(project.ok(&["connect", "t"], "").stderr, "");
    project.ok(&["connect", "s"], "");
    assert_eq!(sign_ins(&mock), 1);
    let token = grant["credentials"]["token_response"]["access_token"].as_str().unwrap();
    assert_eq!(mock.requests(&format!("{token}\r\n")), [""; 0]);
}

#[test]
fn stops_when_signing_in_does_not_help() {
    let (project, mock) = (Project::new(), Mock::start());
    mock.state().denial = Some("access_denied");
    project.fails(&["connect", "s", "--url", &mock.url()], 69, "ended with `access_denied`");
    mock.state().denial = None;
    let refusal = mock.state().challenge(401, "read");
    mock.state().canned = Some(refusal);
    project.fails(&["connect", "s"], 69, "refuses the token");
    assert_eq!(sign_ins(&mock), 2);
}

#[test]
fn opens_the_browser_that_the_operator_chose() {
    let (mut project, mock) = (Project::new(), Mock::start());
    let pipe = project.sandbox.path("opened");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    project.env = vec![("BROWSER", r#"sh -c 'printf %s "$0" >opened'"#.into())];
    let run = project.ok(&["connect", "s", "--url", &mock.url()], "");
    let (opened, page) = std::sync::mpsc::channel();
    std::thread::spawn(move || opened.send(std::fs::read_to_string(pipe).unwrap()));
    let page = page.recv_timeout(std::time::Duration::from_secs(30)).unwrap();
    assert_eq!(run.stderr, format!("Sign in at {page}"));
}

#[test]
fn names_each_fault_of_a_remote_server() {
    let (project, mock) = (Project::new(), Mock::start());
    let endless =
        "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: 99999999\r\n\r\n";
    for (answer, finding) in [
        (String::new(), "cannot be reached: connection closed"),
        (response(200, "", "<html>"), "broke the protocol"),
        (response(503, "", ""), "HTTP 503"),
        (response(401, "www-authenticate: Basic\r\n", ""), "needs a `--header`"),
        (endless.into(), "flooded"),
    ] {
        mock.state().canned = Some(answer);
        project.fails(&["connect", "s", "--url", &mock.url()], 69, finding);
    }
    let _hung = mock.state();
    project.fails(&["connect", "s", "--timeout", "1"], 69, "did not answer within 1s");
}

#[test]
fn what_a_remote_tool_tries_is_unseen_so_it_does_not_conform() {
    let (project, mock) = (Project::new(), Mock::start());
    project.ok(&["connect", "s", "--url", &mock.url(), "--read-only", "read"], "");
    let run = project.run(&["verify", "s", "--format=json"], "");
    let (report, unseen) = (run.json(), "what a remote server tries cannot be observed");
    assert_eq!((run.exit, &report["observed"]), (3, &false.into()), "{run:?}");
    assert_eq!(report["tools"][0]["verdict"], "UNDETERMINED");
    assert_eq!(report["tools"][0]["evidence"][0], unseen);
}
