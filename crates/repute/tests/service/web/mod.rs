//! The website, as a browser without script sees it.

mod tools;
