//! `repute fleet`, against sites on loopback that verify each request.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::post;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use repute_engine::Clock;
use ring::signature::{ED25519, UnparsedPublicKey};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::column;
use crate::harness::program::{Outcome, Program};

const HOSTILE: &str = "a\u{1b}[2J\u{9b}2J\nb";

/// Sites that trust one key. The path says how each behaves.
struct Sites {
    port: u16,
    public_key: String,
    /// The requests that passed verification.
    accepted: Mutex<Vec<Value>>,
}

async fn fleet() -> (Program, Arc<Sites>) {
    let mut program = Program::new().await;
    let public_key = program.ok("fleet keygen fleet.pem").trim().into();
    program.variables.push(("REPUTE_SIGNING_KEY", "fleet.pem".into()));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let sites = Arc::new(Sites { port, public_key, accepted: Mutex::default() });
    let router = Router::new().fallback(post(answer)).with_state(Arc::clone(&sites));
    tokio::spawn(axum::serve(listener, router).into_future());
    (program, sites)
}

impl Sites {
    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    fn accepted(&self) -> Vec<Value> {
        self.accepted.lock().unwrap().clone()
    }
}

async fn answer(
    State(sites): State<Arc<Sites>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let refuse = |status, code, errors| {
        let refusal = json!({"code": code, "message": "Refused.", "data": {"errors": errors}});
        (status, refusal.to_string()).into_response()
    };
    let key = UnparsedPublicKey::new(&ED25519, STANDARD.decode(&sites.public_key).unwrap());
    if key.verify(&body, &STANDARD.decode(&headers["x-repute-signature"]).unwrap()).is_err() {
        return refuse(StatusCode::FORBIDDEN, "bad_signature", json!([]));
    }
    let request: Value = serde_json::from_slice(&body).unwrap();
    let action = request["action"].as_str().unwrap();
    let path = uri.path().strip_suffix('/').unwrap();
    assert_eq!(uri.query().unwrap(), format!("rest_route=/repute/v1/fleet/{action}"));
    assert_eq!(headers["content-type"], "application/json");
    assert_eq!(request["site"], format!("{}{path}", headers["host"].to_str().unwrap()));
    assert_eq!(request["key"], sites.public_key);
    sites.accepted.lock().unwrap().push(request.clone());

    let answer = match (path, action) {
        ("/moved", _) => return Redirect::temporary(&sites.url("")).into_response(),
        ("/parked", _) => return "<html>For sale</html>".into_response(),
        ("/endless", _) => json!({"values": {"note": "x".repeat(2 << 20)}}),
        ("/silent", _) => std::future::pending().await,
        ("/strict", _) => {
            return refuse(StatusCode::BAD_REQUEST, "invalid", json!({"limit": "Too low."}));
        }
        ("/hostile", _) => json!({"values": {HOSTILE: HOSTILE}}),
        (_, "schema") => {
            json!({"settings": {"limit": {"type": "int", "label": "Tries", "default": 5}}})
        }
        (_, "read") => json!({"values": {"limit": 5}}),
        _ => json!({"values": request["values"]}),
    };
    answer.to_string().into_response()
}

fn results(outcome: &Outcome) -> Vec<Value> {
    let printed: Value = serde_json::from_str(&outcome.stdout).unwrap();
    printed["results"].as_array().unwrap().clone()
}

#[tokio::test]
async fn a_key_is_private_and_never_overwritten() {
    let program = Program::new().await;
    let public_key = program.ok("fleet keygen fleet.pem");
    assert_eq!(STANDARD.decode(public_key.trim()).unwrap().len(), 32);
    assert_ne!(program.ok("fleet keygen other.pem"), public_key);
    let path = program.path("fleet.pem");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);

    let before = fs::read(&path).unwrap();
    program.run("fleet keygen fleet.pem").assert_refused("exists");
    assert_eq!(fs::read(&path).unwrap(), before);

    program.write("public.txt", public_key);
    program
        .run("fleet get localhost --signing-key public.txt")
        .assert_refused("no Ed25519 private key");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_listed_site_gets_one_fresh_request_bound_to_it() {
    let (program, sites) = fleet().await;
    let (root, shop) = (sites.url(""), format!("http://Shop.localhost:{}/shop/", sites.port));
    program.write("sites.txt", format!("\u{feff}# Ours\r\n{root}\r\n\r\n {shop} # new\r\n"));
    let began = Clock::system().now().unix();

    let table = program.ok(&format!("fleet get {root} --file sites.txt"));
    assert_eq!(column(&table, "SITE"), [&root, &shop]);
    assert_eq!(column(&table, "DETAIL"), ["5", "5"]);
    let requests = sites.accepted();
    assert_ne!(requests[0]["id"], requests[1]["id"]);
    for request in requests {
        let id = request["id"].as_str().unwrap();
        assert!(id.len() == 32 && u128::from_str_radix(id, 16).is_ok(), "{id}");
        assert!(
            (began..=Clock::system().now().unix())
                .contains(&request["issued_at"].as_i64().unwrap())
        );
        assert_eq!(request.get("values"), None);
    }

    let schema = program.ok(&format!("fleet schema {root}"));
    assert_eq!(column(&schema, "DETAIL"), ["Tries (int, default 5)"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn values_come_from_a_file_and_from_arguments() {
    let (program, sites) = fleet().await;
    let site = sites.url("");
    let apply = |options| program.run(&format!("fleet apply {site} {options}"));
    program.write("values.json", r#"{"limit": 3, "roles": ["editor"]}"#);
    let applied =
        apply(r#"--json --values values.json --value limit=9 --value note=hi --value pin="12""#);
    applied.success();
    let values = json!({"limit": 9, "roles": ["editor"], "note": "hi", "pin": "12"});
    assert_eq!(results(&applied), [json!({"site": site, "ok": true, "values": values})]);

    program.write("list.json", "[1]");
    program.write("large.json", json!({"note": "x".repeat(512 << 10)}).to_string());
    apply("").assert_refused("--value");
    apply("--values list.json").assert_refused("not a JSON object");
    apply("--value limit=9 --set note=hi").assert_refused("use --value");
    assert!(apply("--values large.json").stdout.contains("larger than 512 KiB"));
    assert_eq!(sites.accepted().len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failing_site_stops_no_other_and_fails_the_command() {
    let (program, sites) = fleet().await;
    let urls = ["moved", "parked", "endless", "strict", "?p=1", "fine"].map(|path| sites.url(path));
    let outcome = program.run(&format!("fleet apply --json --value limit=0 {}", urls.join(" ")));
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(1), "error: 5 of 6 sites failed\n"));
    let results = results(&outcome);
    assert_eq!(
        Value::from_iter(results.iter().map(|result| result["error"]["code"].clone())),
        json!(["redirected", "bad_answer", "bad_answer", "invalid", "invalid_site", null])
    );
    assert_eq!(results[3]["error"]["errors"], json!({"limit": "Too low."}));
    assert_eq!(results[5]["values"], json!({"limit": 0}));

    let silent =
        program.run(&format!("fleet apply --value limit=0 --timeout 1 {}", sites.url("silent")));
    assert!(silent.stdout.contains("within 1 s; the values may have been applied"), "{silent:?}");

    program.ok("fleet keygen other.pem");
    let stranger = program.run(&format!("fleet get --signing-key other.pem {}", sites.url("")));
    assert_eq!(column(&stranger.stdout, "DETAIL"), ["bad_signature: Refused."]);
}

#[tokio::test(flavor = "multi_thread")]
async fn text_from_a_site_stays_text() {
    let (program, sites) = fleet().await;
    let get = |options| program.run(&format!("fleet get {} {options}", sites.url("hostile")));
    for (options, lines) in [("", 2), ("--json", 1)] {
        let controls = String::from_iter(get(options).success().matches(char::is_control));
        assert_eq!(controls, "\n".repeat(lines));
    }
    assert_eq!(results(&get("--json"))[0]["values"], json!({HOSTILE: HOSTILE}));
}
