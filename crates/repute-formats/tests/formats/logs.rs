use proptest::prelude::*;
use proptest::sample::select;
use repute_core::testing::{address, seeded};
use repute_formats::{LineFault, LogReader, is_access_log};

const TAIL: &str = r#"[25/Dec/2026:19:00:00 +0000] "GET /a?token=1 HTTP/1.1" 404 12"#;

fn read(line: &str) -> Result<String, LineFault> {
    let mut reader = LogReader::default();
    let request = reader.read(line).map(|request| format!("{} {request}", request.client));
    request.ok_or_else(|| reader.unread()[0].fault)
}

#[test]
fn every_format_gives_the_connections_address() {
    for line in [
        &format!("203.0.113.7 - - {TAIL}"),
        &format!(r#"::ffff:203.0.113.7 - "" {TAIL} "-" "curl" "192.0.2.1""#),
        &format!("shop.example 203.0.113.7 - 192.0.2.1 {TAIL}\r\n"),
        &format!("\0\0192.0.2.1:443 203.0.113.7 - Ann Lee {TAIL}"),
        r#"{"http_x_forwarded_for":"192.0.2.1","remote_addr":"203.0.113.7","request":"GET /a?b HTTP/2.0","status":"404"}"#,
        r#"{"remote_addr":"203.0.113.7","request_method":"GET","request_uri":"/a","status":404}"#,
        r#"{"request":{"remote_ip":"203.0.113.7","client_ip":"192.0.2.1","method":"GET","uri":"/a","headers":{"remote_ip":["192.0.2.1"]}},"status":404}"#,
        r#"{"request":{"remote_addr":"203.0.113.7:5100","method":"GET","uri":"/a"},"status":404}"#,
        r#"{"ClientAddr":"203.0.113.7:5100","ClientHost":"192.0.2.1","DownstreamStatus":404,"RequestMethod":"GET","RequestPath":"/a"}"#,
    ] {
        assert_eq!(read(line).as_deref(), Ok("203.0.113.7 404 GET /a"), "{line}");
        assert!(is_access_log(line.as_bytes()), "{line}");
    }
    assert!(!is_access_log(b"203.0.113.7 # office\n{\"ip\": \"203.0.113.8\"}"));
}

#[test]
fn a_line_whose_client_is_in_doubt_is_left_out() {
    for (head, fault) in [
        ("203.0.113.7 192.0.2.1 - -", LineFault::SeveralClients),
        ("192.0.2.1, 203.0.113.7 - -", LineFault::SeveralClients),
        ("192.0.2.1 - 203.0.113.7 - -", LineFault::SeveralClients),
        ("crawler.example - 192.0.2.1", LineFault::NoClient),
        ("crawler.example - 192.0.2.1 -", LineFault::UnknownFormat),
    ] {
        assert_eq!(read(&format!("{head} {TAIL}")), Err(fault), "{head}");
    }
    let twice = r#"{"remote_addr":"203.0.113.7","agent":"","remote_addr":"192.0.2.1"}"#;
    assert_eq!(read(twice), Err(LineFault::InvalidJson));
    assert_eq!(read(r#"{"ClientHost":"192.0.2.1"}"#), Err(LineFault::NoClient));
    assert_eq!(read(r#"203.0.113.7 - - [25/Dec/2026] "GET /cut"#), Err(LineFault::UnknownFormat));
}

#[test]
fn an_address_is_taken_for_a_host_once_a_name_stood_in_its_place() {
    let mut reader = LogReader::default();
    let clients = ["192.0.2.1", "shop.example", "192.0.2.1"]
        .map(|host| reader.read(&format!("{host} 203.0.113.7 - - {TAIL}")).map(|it| it.client));
    assert_eq!(clients, [None, Some(address("203.0.113.7")), Some(address("203.0.113.7"))]);
}

#[test]
fn a_request_prints_as_visible_ascii() {
    let line = r#"{"remote_addr":"203.0.113.7","request":"GET /\u001b[2J\u202e\n"}"#;
    assert_eq!(read(line).unwrap(), "203.0.113.7 GET /%1B[2J%E2%80%AE%0A");
    let line = r#"203.0.113.7 - - [] "GET /\" 200 \\" 400 0"#;
    assert_eq!(read(line).unwrap(), r#"203.0.113.7 400 GET /\" 200 \\"#);
}

fn mischief() -> impl Strategy<Value = String> {
    let pieces = [
        "192.0.2.1",
        "192.0.2.1:80",
        " ",
        " ",
        " - ",
        "-",
        "[",
        "] ",
        "\"",
        "\\",
        ",",
        "\x1b",
        "é",
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..8).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn nothing_that_a_visitor_writes_becomes_the_client(
        host in prop::option::of(mischief()),
        [user, request, agent] in [mischief(), mischief(), mischief()],
    ) {
        let escaped = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
        let [user, request, agent] = [user, request, agent].map(|text| escaped(&text));
        let mut reader = LogReader::default();
        let host = host.map_or(String::new(), |host| {
            reader.read(&format!("shop.example 203.0.113.7 - - {TAIL}"));
            escaped(&host) + " "
        });
        let line = format!(r#"{host}203.0.113.7 - {user} [25/Dec/2026] "{request}" 403 1 "-" "{agent}""#);
        if let Some(read) = reader.read(&line) {
            prop_assert_eq!((read.client, read.status), (address("203.0.113.7"), Some(403)));
        }
    }

    #[test]
    fn any_text_is_read_or_explained_without_a_control_character(
        start in select(vec!["", "{", "{\"request\":", "203.0.113.7 - - [] \""]),
        pieces in prop::collection::vec(prop_oneof![mischief(), ".{0,40}"], 0..6),
    ) {
        let (line, mut reader) = (format!("{start}{}", pieces.concat()), LogReader::default());
        let mut shown = Vec::from_iter(reader.read(&line).map(|request| request.to_string()));
        shown.extend(reader.unread().into_iter().map(|unread| unread.first));
        prop_assert!(shown.len() <= 1 && !shown.concat().contains(char::is_control));
    }
}
