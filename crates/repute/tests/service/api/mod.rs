mod access;
mod bulk_check;
mod bulk_report;
mod check;
mod reference;
mod reports;
mod search;
