use repute_net::testing::Zone;

use crate::harness::program::Program;

/// Runs a command whose reader has left before the first line.
async fn exit_code(program: &Program, arguments: &str) -> Option<i32> {
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = program.command(arguments);
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    tokio::task::spawn_blocking(move || command.status()).await.unwrap().unwrap().code()
}

#[tokio::test]
async fn a_wrong_command_line_is_unknown_wherever_the_settings_stand() {
    let program = Program::new().await;
    for (arguments, code) in [
        ("tool spf", 3),
        ("--config other.toml tool spf", 3),
        ("--set nonsense tool data resolvers", 3),
        ("account add tool --nonsense", 2),
    ] {
        assert_eq!(exit_code(&program, arguments).await, Some(code), "{arguments}");
    }
}

#[tokio::test]
async fn the_exit_code_is_the_verdict_even_if_nobody_reads() {
    let zone =
        Zone::default().with_text("good.example", "v=spf1 -all").failing("down.example", None);
    let (program, dns) = (Program::new().await, zone.serve().await);
    for (domain, code) in [("good.example", 0), ("none.example", 2), ("down.example", 3)] {
        let arguments = format!("--set tools.resolver={} tool spf {domain} --json", dns.address);
        assert_eq!(exit_code(&program, &arguments).await, Some(code), "{domain}");
    }
}

#[tokio::test]
async fn the_trust_anchor_is_among_the_data() {
    assert!(Program::new().await.ok("tool data trust-anchor").contains(". IN DS 20326"));
}
