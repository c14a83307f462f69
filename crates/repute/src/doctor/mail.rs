//! Whether the mail server admits us.

use repute_core::account::{Email, Registration};
use repute_core::relay::Mail;
use repute_net::post::Mailer;
use tokio::time::timeout;

use super::{Finding, PATIENCE};
use crate::settings::Settings;

const SET_UP: &str = "Set mail.smtp_url and mail.from.";
const CHECK: &str = "Check the host, port, user and password in mail.smtp_url, and mail.from.";

pub(super) async fn examine(settings: &Settings, test_to: Option<Email>) -> Vec<Finding> {
    let Ok(Some(mailer)) = Mailer::new(&settings.mail) else {
        return vec![without_a_server(settings, test_to.is_some())];
    };
    let fact = match timeout(PATIENCE, mailer.greet()).await {
        Ok(Ok(())) => None,
        Ok(Err(error)) => Some(format!("cannot use the mail server: {error}")),
        Err(_) => Some("the mail server does not answer".into()),
    };
    if let Some(fact) = fact {
        return vec![Finding::problem(fact, CHECK)];
    }

    let mut findings = vec![Finding::fine("the mail server admits us")];
    if settings.mail.may_travel_in_clear() {
        findings.push(Finding::warning(
            "mail, with its links and codes, may reach that server unencrypted",
            "Begin mail.smtp_url with smtps://, or end it in ?tls=required.",
        ));
    }
    if let Some(to) = test_to {
        findings.push(send_test(&mailer, to).await);
    }
    findings
}

fn without_a_server(settings: &Settings, is_wanted: bool) -> Finding {
    let fact = format!("no server is set, so mail goes to {}", settings.mail_folder().display());
    if is_wanted {
        Finding::problem(fact, SET_UP)
    } else if settings.accounts.registration == Registration::Open {
        let remedy = "Set mail.smtp_url and mail.from, or accounts.registration = \"closed\".";
        Finding::warning(format!("{fact}, and nobody can finish registering"), remedy)
    } else {
        Finding::fine(fact)
    }
}

async fn send_test(mailer: &Mailer, to: Email) -> Finding {
    let mail = Mail {
        to,
        reply_to: None,
        subject: "A test from Repute".into(),
        text: Some("`repute doctor --mail-to` sent this. Mail works.\n".into()),
        html: None,
        headers: Default::default(),
    };
    let id = format!("doctor.{:x}", fastrand::u64(..));
    match timeout(PATIENCE, mailer.send(&mail, None, &id)).await {
        Ok(Ok(())) => Finding::fine(format!("it took a test mail to {}", mail.to)),
        Ok(Err(error)) => Finding::problem(format!("the test mail failed: {error}"), CHECK),
        Err(_) => Finding::problem("the test mail was not answered in time", CHECK),
    }
}
