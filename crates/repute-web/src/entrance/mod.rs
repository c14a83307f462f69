//! Registering, signing in and out, and choosing a password.

mod links;
mod sign_in;

use repute_core::account::Link;

pub(crate) use self::links::token;
use crate::Routes;

pub(crate) fn routes(routes: Routes) -> Routes {
    routes
        .get("/register", links::register_page)
        .post("/register", links::register)
        .get("/reset", links::reset_page)
        .post("/reset", links::reset)
        .get(Link::PATH, links::password_page)
        .post(Link::PATH, links::choose_password)
        .get("/sign-in", sign_in::page)
        .post("/sign-in", sign_in::sign_in)
        .get("/sign-in/code", sign_in::code_page)
        .post("/sign-in/code", sign_in::enter_code)
        .post("/sign-out", sign_in::sign_out)
}
