//! The closed areas, and who may enter them.

use std::sync::Arc;

use repute_core::account::Feature;
use repute_engine::{Admin, Error, Session};

use crate::{Failure, Visit};

pub(crate) const DASHBOARD: &str = "/dashboard";
pub(crate) const ADMINISTRATION: &str = "/admin";

impl Visit {
    pub(crate) fn is_in_a_closed_area(&self) -> bool {
        self.is_in(DASHBOARD) || self.is_in(ADMINISTRATION)
    }

    /// Refuses a visitor who may not be in this area, whether or not the page exists.
    pub(crate) fn check_access(&self) -> Result<(), Failure> {
        if self.is_in(ADMINISTRATION) {
            self.admin().map(drop)
        } else if self.is_in(DASHBOARD) {
            self.session().map(drop)
        } else {
            Ok(())
        }
    }

    pub(crate) fn session(&self) -> Result<&Arc<Session>, Failure> {
        self.session.as_ref().ok_or(Failure::Refused(Error::Unauthorized))
    }

    pub(crate) fn admin(&self) -> Result<Admin, Failure> {
        self.session()?.admin().ok_or(Failure::NoAdministrator)
    }

    pub(crate) fn may_use(&self, feature: Feature) -> bool {
        self.caller.member_with(feature).is_ok()
    }
}
