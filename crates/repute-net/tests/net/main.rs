#![cfg(test)]

mod dns;
mod download;
mod fixtures;
mod http;
mod layouts;
mod log;
mod real_data;
mod reload;
mod server;
mod spans;
