//! Letting people in: invitations, and links that reset a password.

use repute_core::account::{Email, Link, Purpose, Registration, Role, Token};
use repute_core::audit::Action;
use repute_core::{LinkId, PublicUrl};
use repute_store::Transaction;

use super::accounts::find;
use super::{Admin, AdminError, Result};
use crate::accounts::letters::Letter;
use crate::new_token;

impl Admin {
    /// Those that are still open, newest first.
    pub async fn invitations(&self) -> Result<Vec<Link>> {
        Ok(self.store.read().await?.invitations(self.clock.now()).await?)
    }

    /// Mails the link, and returns it too. It replaces any earlier one to that address.
    pub async fn invite(
        &self,
        email: &Email,
        role: Role,
        registration: Registration,
        service: &PublicUrl,
    ) -> Result<String> {
        if registration == Registration::Closed {
            return Err(AdminError::RegistrationClosed);
        }
        let mut transaction = self.store.write().await?;
        if transaction.account_by_email(email).await?.is_some() {
            return Err(AdminError::AccountExists(email.clone()));
        }
        let token = self.replace_links(&mut transaction, Purpose::Invitation, email, role).await?;
        Letter::Invitation(token).post(&mut transaction, email, service, self.clock.now()).await?;
        self.conclude(transaction, None, Action::Invited, format!("{email} as {role}")).await?;
        Ok(Link::url(service, token))
    }

    pub async fn revoke_invitation(&self, id: LinkId) -> Result<()> {
        let mut transaction = self.store.write().await?;
        let link = transaction.delete_invitation(id).await?.ok_or(AdminError::NoSuchInvitation)?;
        self.conclude(transaction, None, Action::InvitationRevoked, link.email).await
    }

    /// A link for the operator to hand over. The old password holds until it is used.
    pub async fn reset_link(&self, email: &Email, service: &PublicUrl) -> Result<String> {
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?;
        self.guard_administration(account.terms.administrator)?;
        let token = self.replace_links(&mut transaction, Purpose::Reset, email, Role::Free).await?;
        self.conclude(transaction, Some(&account), Action::ResetLinkMade, "").await?;
        Ok(Link::url(service, token))
    }

    /// For an owner who has lost both the app and the recovery codes.
    pub async fn remove_authenticator(&self, email: &Email, service: &PublicUrl) -> Result<()> {
        let mut transaction = self.store.write().await?;
        let account = find(&mut transaction, email).await?;
        self.guard_administration(account.terms.administrator)?;
        transaction.set_authenticator(account.id, None, &[]).await?;
        transaction.end_sessions(account.id, None).await?;
        Letter::Warning("The operator removed your authenticator")
            .post(&mut transaction, email, service, self.clock.now())
            .await?;
        self.conclude(transaction, Some(&account), Action::AuthenticatorRemoved, "").await
    }

    pub(super) async fn replace_links(
        &self,
        transaction: &mut Transaction,
        purpose: Purpose,
        email: &Email,
        role: Role,
    ) -> Result<Token> {
        let (token, until) = (new_token()?, self.clock.now().plus(Link::OPERATORS_LIFETIME));
        transaction.delete_links(email).await?;
        transaction.insert_link(&token.hash(), purpose, email, role, until).await?;
        Ok(token)
    }
}
