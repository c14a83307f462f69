//! Merges settings from their three sources. Flags win over the environment, and that over the file.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use figment::error::Kind;
use figment::providers::{Format, Serialized, Toml};
use figment::value::{Dict, Map};
use figment::{Figment, Metadata, Profile, Provider};
use serde_json::Value;

use super::Settings;

const PREFIX: &str = "REPUTE_";

/// Variables with our prefix that are no settings.
const OTHER_VARIABLES: &[&str] =
    &["REPUTE_CONFIG", "REPUTE_KEY", "REPUTE_SIGNING_KEY", "REPUTE_URL", "REPUTE_TEST_"];

#[derive(Debug, Default)]
pub struct Layers {
    pub file: Option<PathBuf>,
    /// The environment.
    pub variables: Vec<(String, String)>,
    /// By dotted key.
    pub flags: Vec<(String, String)>,
}

impl Layers {
    pub fn load(self, warn: impl Fn(String)) -> Result<Settings> {
        let known = Settings::default().flattened();
        let mut merged = Figment::from(Serialized::defaults(Settings::default()));

        if let Some(file) = &self.file {
            let origin = file.display().to_string();
            let bytes = std::fs::read(file).with_context(|| format!("cannot read {origin}"))?;
            merged = merged.merge(Named(origin, Toml::string(&repute_formats::decode(&bytes))));
        }

        let ours = |name: &str| {
            name.starts_with(PREFIX) && !OTHER_VARIABLES.iter().any(|other| name.starts_with(other))
        };
        for (name, text) in self.variables.iter().filter(|(name, _)| ours(name)) {
            if let Some((key, default)) = known.iter().find(|(key, _)| variable(key) == *name) {
                merged = merged
                    .merge(Named(name.clone(), Serialized::default(key, typed(text, default))));
                continue;
            }
            // Others write to the environment too, such as Kubernetes for a service called
            // "repute", so only what looks like a slip stops the program.
            match closest(name, known.iter().map(|(key, _)| variable(key))) {
                Some(meant) => bail!("{name} is not a setting; did you mean {meant}?"),
                None => warn(format!("{name} is not a setting, and is ignored")),
            }
        }

        for (key, text) in &self.flags {
            let Some((_, default)) = known.iter().find(|(known, _)| known == key) else {
                bail!(not_a_setting(key, &known));
            };
            merged = merged.merge(Named(
                "the command line".into(),
                Serialized::default(key, typed(text, default)),
            ));
        }

        let settings: Settings = merged.extract().map_err(|error| {
            let origin = error.metadata.as_ref().map_or("the settings", |metadata| &metadata.name);
            match error.path.join(".") {
                key if key.is_empty() => anyhow!("in {origin}: {}", error.kind),
                key if matches!(error.kind, Kind::UnknownField(..)) => {
                    anyhow!("in {origin}: {}", not_a_setting(&key, &known))
                }
                key => anyhow!("in {origin}, the setting {key}: {}", error.kind),
            }
        })?;
        settings.check().map(|()| settings)
    }
}

/// `quotas.free.checks` is `REPUTE_QUOTAS_FREE_CHECKS`.
fn variable(key: &str) -> String {
    format!("{PREFIX}{}", key.replace('.', "_").to_uppercase())
}

/// Reads text as the kind of value that the setting has. A list is written with commas.
fn typed(text: &str, default: &Value) -> Value {
    match default {
        Value::Array(_) => text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect(),
        // A quota is a number or this word, whichever its default is.
        Value::String(word) if word != "unlimited" => text.into(),
        _ => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
    }
}

fn not_a_setting(key: &str, known: &[(String, Value)]) -> String {
    match closest(key, known.iter().map(|(key, _)| key.clone())) {
        Some(meant) => format!("{key} is not a setting; did you mean {meant}?"),
        None => format!("{key} is not a setting; `repute config` lists them"),
    }
}

fn closest(unknown: &str, known: impl Iterator<Item = String>) -> Option<String> {
    let distances = known.map(|name| (strsim::damerau_levenshtein(unknown, &name), name));
    distances.min().filter(|(distance, _)| *distance <= 4).map(|(_, name)| name)
}

/// Gives a source of settings the name by which errors refer to it.
struct Named<P>(String, P);

impl<P: Provider> Provider for Named<P> {
    fn metadata(&self) -> Metadata {
        Metadata::named(self.0.clone())
    }

    fn data(&self) -> Result<Map<Profile, Dict>, figment::Error> {
        self.1.data()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::BTreeSet;

    use repute_core::quota::Limit;
    use repute_core::testing::network;

    use super::*;

    type Pairs<'a> = &'a [(&'a str, &'a str)];

    fn load(file: &str, variables: Pairs, flags: Pairs) -> Result<Settings, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("repute.toml");
        std::fs::write(&path, file).unwrap();
        let owned =
            |pairs: Pairs| pairs.iter().map(|(a, b)| (a.to_string(), b.to_string())).collect();
        let layers = Layers { file: Some(path), variables: owned(variables), flags: owned(flags) };
        layers.load(|warning| panic!("{warning}")).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn flags_win_over_the_environment_and_that_over_the_file() {
        let settings = load(
            "quotas.public = 1\n[quotas.free]\nchecks = 1\nreports = 1",
            &[
                ("REPUTE_QUOTAS_FREE_CHECKS", "2"),
                ("REPUTE_QUOTAS_FREE_REPORTS", "2"),
                ("HOME", "/"),
            ],
            &[("quotas.free.reports", "unlimited"), ("quotas.honeypot.checks", "3")],
        );
        let quotas = settings.unwrap().quotas;
        assert_eq!(
            [quotas.public, quotas.free.checks, quotas.free.reports, quotas.honeypot.checks],
            [Limit::Of(1), Limit::Of(2), Limit::Unlimited, Limit::Of(3)],
        );
    }

    #[test]
    fn a_list_in_the_environment_has_commas() {
        let settings = load("", &[("REPUTE_TRUSTED_PROXIES", "10.0.0.0/8, ::1")], &[]).unwrap();
        assert_eq!(settings.trusted_proxies, [network("10.0.0.0/8"), network("::1")]);
    }

    #[test]
    fn an_unknown_key_is_an_error_that_names_it() {
        let error = load("[score]\nhalflife = '7d'", &[], &[]).unwrap_err();
        assert!(error.contains("repute.toml") && error.contains("score.halflife"), "{error}");
        let error = load("", &[("REPUTE_DATABSE", "x.db")], &[]).unwrap_err();
        assert!(error.contains("did you mean REPUTE_DATABASE?"), "{error}");
        let error = load("", &[], &[("colour", "red")]).unwrap_err();
        assert!(error.contains("colour is not a setting"), "{error}");
    }

    #[test]
    fn a_bad_value_is_an_error_that_names_its_origin() {
        let error = load("", &[("REPUTE_SCORE_HALF_LIFE", "soon")], &[]).unwrap_err();
        assert!(
            error.starts_with("in REPUTE_SCORE_HALF_LIFE, the setting score.half_life: 'soon'"),
            "{error}"
        );
    }

    #[test]
    fn a_limit_that_would_stop_the_service_is_an_error() {
        for (key, value) in
            [("reports.queue", "0"), ("lists.default_entries", "0"), ("lists.rescore_every", "1h")]
        {
            assert!(load("", &[], &[(key, value)]).unwrap_err().contains(key), "{key}");
        }
        load("", &[], &[("quotas.public", "0")]).unwrap();
    }

    #[test]
    fn a_foreign_variable_with_our_prefix_is_only_a_warning() {
        let warnings = RefCell::new(Vec::new());
        let layers = Layers {
            variables: vec![("REPUTE_SERVICE_HOST".into(), "10.0.0.1".into())],
            ..Layers::default()
        };
        layers.load(|warning| warnings.borrow_mut().push(warning)).unwrap();
        assert_eq!(warnings.take(), ["REPUTE_SERVICE_HOST is not a setting, and is ignored"]);
    }

    #[test]
    fn every_setting_has_a_variable_of_its_own() {
        let known = Settings::default().flattened();
        assert_eq!(
            BTreeSet::from_iter(known.iter().map(|(key, _)| variable(key))).len(),
            known.len()
        );
    }
}
