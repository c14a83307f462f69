mod app;
pub(crate) mod browser;
mod client;
pub(crate) mod nginx;
pub(crate) mod post;
pub(crate) mod program;
pub(crate) mod wire;

pub(crate) use app::App;
pub(crate) use client::{Answer, Client};
