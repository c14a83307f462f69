//! Lets a client poll one node after another.
//!
//! A ban may come and go between two of its polls here, and another node may have sent it just one
//! of the two. So this node composes the sets that are in use without being asked: it then has both
//! steps, and tells the client how they ended.

use std::sync::Arc;

use super::bouncers::LONGEST_ABSENCE;
use crate::{Engine, Result};

impl Engine {
    pub(crate) async fn keep_up_with_bans(self: &Arc<Self>) -> Result<()> {
        for view in self.enforcer.views.used_since(self.now().minus(LONGEST_ABSENCE)) {
            self.current_bans(&view).await?;
        }
        Ok(())
    }
}
