use crate::harness::program::{Outcome, Program};

#[track_caller]
fn assert_holds(config: &str, line: &str) {
    assert!(config.lines().any(|printed| printed == line), "no {line:?} in:\n{config}");
}

#[tokio::test]
async fn flags_win_over_the_environment_and_that_over_the_file() {
    let program = Program::new().await;
    program.write("repute.toml", "quotas.public = 1\nquotas.free = { checks = 1, reports = 1 }");
    let mut command = program.command("config --set quotas.free.reports=3 --database flag.db");
    command.envs([("REPUTE_QUOTAS_FREE_CHECKS", "2"), ("REPUTE_QUOTAS_FREE_REPORTS", "2")]);

    let config = Outcome::of(&mut command).success();
    assert_holds(&config, "quotas.public = 1");
    assert_holds(&config, "quotas.free.checks = 2");
    assert_holds(&config, "quotas.free.reports = 3");
    assert_holds(&config, r#"database = "flag.db""#);
}

#[tokio::test]
async fn a_file_named_by_flag_or_variable_replaces_the_usual_one() {
    let program = Program::new().await;
    program.write("repute.toml", "not even TOML");
    program.write("other.toml", "quotas.public = 7");

    assert_holds(&program.ok("--config other.toml config"), "quotas.public = 7");
    let outcome = Outcome::of(program.command("config").env("REPUTE_CONFIG", "other.toml"));
    assert_holds(&outcome.success(), "quotas.public = 7");
}

#[tokio::test]
async fn a_server_obeys_the_file() {
    let program = Program::new().await;
    program.write("repute.toml", "[quotas]\npublic = 7");
    let server = program.serve().await;
    let answer = server.anonymous().get("/check-public?ip=203.0.113.7").await;
    assert_eq!(answer.header("x-ratelimit-limit"), "7");
}

#[tokio::test]
async fn what_config_prints_reads_back_as_a_settings_file() {
    let program = Program::new().await;
    let printed =
        program.ok("config --set trusted_proxies=10.0.0.0/8,::1 --set reports.oldest=36h");
    program.write("printed.toml", &printed);
    assert_eq!(program.ok("config --config printed.toml"), printed);
}

#[tokio::test]
async fn config_never_prints_the_databases_password() {
    let program = Program::new().await;
    let config = program.ok("config --database postgres://ops:hunter2@db.invalid/repute");
    assert_holds(&config, r#"database = "postgres://db.invalid:5432/repute""#);
}

#[tokio::test]
async fn an_unknown_key_is_refused_with_the_likely_one_wherever_it_is() {
    let program = Program::new().await;
    program.write("slip.toml", "[score]\nhalflife = '7d'");
    let slip = "score.halflife is not a setting; did you mean score.half_life?";

    program.run("config --config slip.toml").assert_refused(&format!("in slip.toml: {slip}"));
    program.run("account list --set score.halflife=7d").assert_refused(slip);
    Outcome::of(program.command("config").env("REPUTE_SCORE_HALFLIFE", "7d"))
        .assert_refused("did you mean REPUTE_SCORE_HALF_LIFE?");
}

#[tokio::test]
async fn a_bad_value_or_file_is_refused_with_its_cause() {
    let program = Program::new().await;
    program.write("broken.toml", "\n[log");
    program.write("port.toml", "listen = 8080");
    for (arguments, words) in [
        ("--config missing.toml", "cannot read missing.toml"),
        ("--config broken.toml", "in broken.toml: TOML parse error at line 2"),
        ("--config port.toml", "the setting listen: write an IP address and a port"),
        ("--set listen=localhost:8080", "such as 127.0.0.1:8080"),
        ("--set score.half_life=soon", "score.half_life: 'soon' is not a length of time"),
        ("--set listen", "write it as KEY=VALUE"),
        ("--database mysql://db.invalid/repute", "a file's path or a postgres:// URL"),
    ] {
        program.run(&format!("config {arguments}")).assert_refused(words);
    }
}

#[tokio::test]
async fn without_settings_the_database_is_a_file_in_the_working_folder() {
    let program = Program::new().await;
    let list = || Outcome::of(program.command("account list").env_remove("REPUTE_DATABASE"));

    assert!(list().stderr.starts_with("Creating the database repute.db."));
    assert!(program.path("repute.db").exists());
    assert_eq!(list().stderr, "");
}

#[test]
fn the_manual_gives_every_setting_with_its_default() {
    let manual = include_str!("../../../../../docs/settings.md");
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `"));
    let mut documented = Vec::from_iter(
        rows.map(|row| Vec::from_iter(row.split('`').step_by(2).take(2)).join(" = ")),
    );
    let mut defaults = Vec::from_iter(
        repute::settings::Settings::default()
            .flattened()
            .iter()
            .map(|(key, value)| format!("{key} = {value}")),
    );
    documented.sort();
    defaults.sort();
    assert_eq!(documented, defaults);
}
