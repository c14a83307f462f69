//! `repute tool`: a diagnostic run on this machine, with no server and no budget.
//!
//! The subcommands and their options come from the diagnostics' own schemas.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches};
use repute_engine::Clock;
use repute_tools::{
    BUILT_IN_DATA, Condition, DIAGNOSTICS, Diagnostic, Outcome, Params, Surroundings, ToolError,
    Toolbox,
};
use serde_json::{Value, json};

use crate::output;
use crate::settings::Settings;

const EXIT_CODES: &str = "\
Exit codes, as monitoring systems expect them:
  0  all is well
  1  a warning
  2  a failure, or a missing record
  3  unknown: the check could not be made";

pub(crate) enum Tool {
    Run { diagnostic: &'static Diagnostic, params: Params, json: bool },
    PrintData(&'static str),
}

impl Tool {
    pub(crate) async fn run(self, settings: Result<Settings>) -> ExitCode {
        let condition = async { self.condition(&settings?).await }.await.unwrap_or_else(|error| {
            output::remark(format_args!("error: {error:#}"));
            Condition::Unknown
        });
        ExitCode::from(condition as u8)
    }

    async fn condition(self, settings: &Settings) -> Result<Condition> {
        let (diagnostic, params, json) = match self {
            Self::Run { diagnostic, params, json } => (diagnostic, params, json),
            Self::PrintData(data) => {
                return Ok(show(data.trim_end()).map(|()| Condition::Ok)?);
            }
        };
        let (toolbox, geo) = (Toolbox::new(settings.tools.clone())?, settings.geo());
        geo.reload();
        let surroundings =
            Surroundings { now: Clock::system().now(), geo: geo.current(), community: None };
        let outcome: Result<Outcome, ToolError> =
            async { diagnostic.read(&params, &toolbox)?.run(surroundings).await }.await;

        match outcome {
            Ok(outcome) => {
                show(if json { outcome.json.get() } else { &outcome.text })?;
                Ok(outcome.condition)
            }
            Err(error) => {
                if json {
                    show(json!({"error": {"code": error.code(), "message": error.to_string()}}))?;
                }
                Err(anyhow::anyhow!(output::printable(&error.to_string())))
                    .context("the check could not be made")
            }
        }
    }
}

/// The verdict stands even if the reader, such as `head`, has seen enough.
fn show(text: impl Display) -> io::Result<()> {
    match output::line(text) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

impl Args for Tool {
    fn augment_args(command: clap::Command) -> clap::Command {
        let json = Arg::new("json")
            .long("json")
            .global(true)
            .action(ArgAction::SetTrue)
            .help("Print JSON for scripts");
        let names = PossibleValuesParser::new(BUILT_IN_DATA.map(|(name, _)| name));
        let data = clap::Command::new("data")
            .about("Print built-in data, as a start for a file of your own")
            .arg(Arg::new("name").value_name("NAME").required(true).value_parser(names));
        let diagnostics = DIAGNOSTICS.iter().map(|diagnostic| {
            clap::Command::new(diagnostic.name)
                .about(diagnostic.summary)
                .args(arguments(diagnostic))
                .after_help(EXIT_CODES)
        });
        command
            .arg(json)
            .subcommands(diagnostics)
            .subcommand(data)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .after_help(EXIT_CODES)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

/// The required parameter is given by its place, and the others as options.
fn arguments(diagnostic: &Diagnostic) -> Vec<Arg> {
    let schema = json!((diagnostic.parameters)().schema);
    let is_required = |name: &str| {
        schema
            .get("required")
            .and_then(Value::as_array)
            .is_some_and(|names| names.contains(&name.into()))
    };
    let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let arguments = properties.map(|(name, property)| {
        let help = property
            .get("description")
            .and_then(Value::as_str)
            .unwrap_or_default()
            .replace('\n', " ");
        let argument = Arg::new(name)
            .value_name(name.to_uppercase())
            .help(help.trim_end_matches('.').to_owned());
        if is_required(name) {
            argument.required(true)
        } else {
            argument.long(name.replace('_', "-"))
        }
    });
    arguments.collect()
}

impl FromArgMatches for Tool {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let unknown = || clap::Error::new(ErrorKind::InvalidSubcommand);
        let (name, matches) = matches.subcommand().ok_or_else(unknown)?;
        let value = |id: &str| matches.get_one::<String>(id);
        let Some(diagnostic) = Diagnostic::named(name) else {
            let data = BUILT_IN_DATA
                .iter()
                .find(|(name, _)| value("name").is_some_and(|wanted| wanted == name));
            return data.map(|(_, data)| Self::PrintData(data)).ok_or_else(unknown);
        };

        let given = arguments(diagnostic).into_iter().filter_map(|argument| {
            let id = argument.get_id().as_str();
            Some((id.to_owned(), value(id)?.as_str().into()))
        });
        Ok(Self::Run {
            diagnostic,
            params: Params(given.collect()),
            json: matches.get_flag("json"),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|tool| *self = tool)
    }
}
