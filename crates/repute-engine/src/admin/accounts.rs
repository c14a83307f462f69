use itertools::Itertools;
use repute_core::account::{Account, Email, Licences, Role, Standing, Terms};
use repute_core::audit::Action;
use repute_core::{AccountId, Name, ReportId, Timestamp};
use repute_store::{Reader, Transaction};

use super::{Admin, AdminError, Result};
use crate::jobs::Task;

/// What to change about an account. `None` leaves a term as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TermsChange {
    pub role: Option<Role>,
    /// [`Standing::Suspended`] only suspends, and leaves the standing to return to.
    pub standing: Option<Standing>,
    pub suspended: Option<bool>,
    pub licences: Option<Licences>,
    pub administrator: Option<bool>,
    pub disabled: Option<bool>,
    /// The reference of its data-processing agreement. `Some(None)` clears it.
    pub agreement: Option<Option<Name>>,
}

pub struct AccountDetails {
    pub account: Account,
    pub has_password: bool,
    pub has_authenticator: bool,
}

impl TermsChange {
    pub fn applied_to(&self, terms: Terms) -> Terms {
        let granted = self.standing.filter(|standing| *standing != Standing::Suspended);
        Terms {
            role: self.role.unwrap_or(terms.role),
            granted_standing: granted.or(terms.granted_standing),
            suspended: granted != self.standing || self.suspended.unwrap_or(terms.suspended),
            licences: self.licences.unwrap_or(terms.licences),
            administrator: self.administrator.unwrap_or(terms.administrator),
            disabled: self.disabled.unwrap_or(terms.disabled),
            ..terms
        }
    }
}

impl Admin {
    pub async fn accounts(&self) -> Result<Vec<Account>> {
        Ok(self.store.read().await?.accounts().await?)
    }

    /// Those whose address holds `text`, newest first.
    pub async fn find_accounts(
        &self,
        text: &str,
        before: Option<AccountId>,
        most: usize,
    ) -> Result<Vec<Account>> {
        Ok(self.store.read().await?.accounts_matching(text, before, most).await?)
    }

    pub async fn account(&self, id: AccountId) -> Result<Option<AccountDetails>> {
        let mut reader = self.store.read().await?;
        let credentials = reader.credentials_of(id).await?;
        Ok(reader.account(id).await?.map(|account| AccountDetails {
            account,
            has_password: credentials.is_some(),
            has_authenticator: credentials.is_some_and(|it| it.authenticator.is_some()),
        }))
    }

    pub async fn add_account(&self, email: &Email, terms: Terms) -> Result<Account> {
        self.allow_licences(terms.licences)?;
        let mut transaction = self.store.write().await?;
        if transaction.account_by_email(email).await?.is_some() {
            return Err(AdminError::AccountExists(email.clone()));
        }
        let account = transaction.insert_account(email, &terms, self.clock.now()).await?;
        transaction.delete_links(email).await?;
        let detail = format!("as {}", terms.role);
        self.conclude(transaction, Some(&account), Action::AccountCreated, detail).await?;
        Ok(account)
    }

    /// A new standing applies to the account's earlier reports too, once a node has reweighed them.
    pub async fn change_account(&self, email: &Email, change: TermsChange) -> Result<Account> {
        let mut transaction = self.store.write().await?;
        let before = find(&mut transaction, email).await?;
        let terms = change.applied_to(before.terms);
        let agreement = change.agreement.unwrap_or_else(|| before.agreement.clone());
        let after = Account { terms, agreement, ..before.clone() };
        if after == before {
            return Ok(before);
        }
        if terms.licences != before.terms.licences {
            self.allow_licences(terms.licences)?;
        }
        if self.is_own(&before) && (terms.disabled || !terms.administrator) {
            return Err(AdminError::OwnAccount);
        }
        if terms.administrator && !before.terms.administrator {
            self.guard_administration(true)?;
            // A link that was made while it needed no password must not open more now.
            transaction.delete_links(email).await?;
        }
        set_terms(&mut transaction, &before, &terms, self.clock.now()).await?;
        transaction.set_agreement(before.id, &after.agreement).await?;
        if terms.disabled {
            transaction.end_sessions(before.id, None).await?;
        }
        let detail = differences(&before, &after);
        self.conclude(transaction, Some(&before), Action::AccountChanged, detail).await?;
        Ok(after)
    }

    fn allow_licences(&self, licences: Licences) -> Result<()> {
        let most = self.most_licences;
        if licences.get() <= most { Ok(()) } else { Err(AdminError::TooManyLicences(most)) }
    }

    pub async fn remove_account(&self, email: &Email) -> Result<()> {
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?;
        if self.is_own(&account) {
            return Err(AdminError::OwnAccount);
        }
        erase_account(&mut transaction, &account, self.clock.now()).await?;
        self.conclude(transaction, None, Action::AccountRemoved, email).await
    }
}

/// Has the account's reports reweighed if its standing changes.
pub(crate) async fn set_terms(
    transaction: &mut Transaction,
    before: &Account,
    terms: &Terms,
    now: Timestamp,
) -> repute_store::Result<()> {
    let (account, standing) = (before.id, terms.standing());
    transaction.set_terms(account, terms).await?;
    if !terms.may_earn() {
        transaction.drop_proposal(account).await?;
    }
    if standing != before.terms.standing() {
        transaction.end_standing(account, before.terms.standing(), now).await?;
        transaction.set_reweighing(account, true).await?;
        Task::Reweigh { account, standing, after: ReportId(0) }.schedule(transaction, now).await?;
    }
    Ok(())
}

/// The account's reports stay as evidence, without their comments and origin. An earned standing
/// ends, since nobody could suspend the account any more.
pub(crate) async fn erase_account(
    transaction: &mut Transaction,
    account: &Account,
    now: Timestamp,
) -> repute_store::Result<()> {
    set_terms(transaction, account, &Terms { earned: false, ..account.terms }, now).await?;
    transaction.delete_account(account.id).await?;
    transaction.drop_proposal(account.id).await?;
    transaction.delete_links(&account.email).await?;
    Task::Forget { account: account.id, after: ReportId(0) }.schedule(transaction, now).await
}

/// Such as `role: free to business`.
fn differences(before: &Account, after: &Account) -> String {
    let words = |Account { terms, agreement, .. }: &Account| {
        let yes_or_no = |is| if is { "yes" } else { "no" }.to_owned();
        [
            ("role", terms.role.to_string()),
            ("standing", Terms { suspended: false, ..*terms }.standing().to_string()),
            ("suspended", yes_or_no(terms.suspended)),
            ("licences", terms.licences.to_string()),
            ("administrator", yes_or_no(terms.administrator)),
            ("disabled", yes_or_no(terms.disabled)),
            ("agreement", agreement.as_ref().map_or("none", Name::as_str).to_owned()),
        ]
    };
    let changed = words(before).into_iter().zip(words(after)).filter(|(old, new)| old != new);
    changed.map(|((term, old), (_, new))| format!("{term}: {old} to {new}")).join(", ")
}

pub(super) async fn find(reader: &mut Reader, email: &Email) -> Result<Account> {
    reader.account_by_email(email).await?.ok_or_else(|| AdminError::NoSuchAccount(email.clone()))
}
