use repute_core::account::Standing;
use repute_core::report::Report;
use repute_core::{AccountId, CategorySet, ReportId, Timestamp};
use repute_store::testing::report;
use repute_store::{Reader, Store, StoreError, Transaction};

use crate::fixtures::{MANY, fresh, host};

/// Accounts 1 and 2 take turns, and each reports every host once.
fn reports() -> Vec<Report> {
    let one = |number: u16| Report {
        address: host(number / 2),
        account: AccountId(i64::from(number % 2) + 1),
        ..report(i64::from(number) + 1, "203.0.113.7")
    };
    (0..2 * MANY).map(one).collect()
}

async fn holding(store: &Store, reports: &[Report]) -> Transaction {
    let mut transaction = store.write().await.unwrap();
    transaction.insert_reports(reports).await.unwrap();
    transaction
}

async fn stored(reader: &mut Reader) -> Vec<Report> {
    reader.reports_after(ReportId(0), 1_000).await.unwrap()
}

#[tokio::test]
async fn every_field_of_a_report_reads_back() {
    let (_database, store) = fresh().await;
    let unusual = Report {
        standing: Standing::Sensor,
        echo: true,
        categories: CategorySet::of(&[1, 58]),
        comment: "Größe $1 \\ 🔒 {rows}".into(),
        reported_at: Timestamp::MAX,
        country: None,
        reporter_country: None,
        first: false,
        score: 100,
        ..report(1 << 40, "2001:db8::1")
    };
    let reports = [report(1, "203.0.113.7"), unusual];
    holding(&store, &reports).await.commit().await.unwrap();
    assert_eq!(stored(&mut store.read().await.unwrap()).await, reports);
}

#[tokio::test]
async fn reports_are_read_in_pages_of_all_or_of_one_account() {
    let (_database, store) = fresh().await;
    let reports = reports();
    let mut transaction = holding(&store, &reports).await;

    assert_eq!(stored(&mut transaction).await, reports);
    assert_eq!(transaction.reports_after(ReportId(10), 3).await.unwrap(), reports[10..13]);
    let page = transaction.reports_by(AccountId(2), ReportId(10), 2).await.unwrap();
    assert_eq!(page, [reports[11].clone(), reports[13].clone()]);
}

#[tokio::test]
async fn the_last_id_never_goes_back() {
    let (database, store) = fresh().await;
    let mut transaction = holding(&store, &[]).await;
    assert_eq!(transaction.last_report_id(), ReportId(0));
    for id in [9, 4] {
        transaction.insert_reports(&[report(id, "203.0.113.7")]).await.unwrap();
    }
    transaction.commit().await.unwrap();
    database.tamper("DELETE FROM reports").await;

    assert_eq!(store.write().await.unwrap().last_report_id(), ReportId(9));
}

#[tokio::test]
async fn an_id_that_is_taken_is_refused() {
    let (_database, store) = fresh().await;
    let mut transaction = holding(&store, &[report(1, "203.0.113.7")]).await;
    let again = transaction.insert_reports(&[report(1, "203.0.113.8")]).await;
    assert!(matches!(again, Err(StoreError::Refused(_))), "{again:?}");
}

#[tokio::test]
async fn a_history_holds_all_that_one_account_said_of_one_address() {
    let (_database, store) = fresh().await;
    let mut reports = reports();
    reports.push(Report { id: ReportId(999), standing: Standing::Sensor, ..reports[2].clone() });
    let mut transaction = holding(&store, &reports).await;

    let pairs = Vec::from_iter((1..=MANY).map(|number| (host(number), AccountId(1))));
    let mut found = transaction.histories(&pairs).await.unwrap();
    found.sort_by_key(|(.., burst)| burst.id);
    let wanted = reports.iter().filter(|it| pairs.contains(&(it.address, it.account)));
    assert_eq!(found, Vec::from_iter(wanted.map(|it| (it.address, it.witness(), it.burst()))));
}

#[tokio::test]
async fn added_categories_join_those_of_one_report() {
    let (_database, store) = fresh().await;
    let mut reports = reports();
    let mut transaction = holding(&store, &reports).await;
    transaction.add_categories(reports[3].id, CategorySet::of(&[58])).await.unwrap();

    reports[3].categories = CategorySet::of(&[18, 22, 58]);
    assert_eq!(stored(&mut transaction).await, reports);
}

#[tokio::test]
async fn a_new_standing_reaches_only_the_pairs_named() {
    let (_database, store) = fresh().await;
    let mut reports = reports();
    let mut transaction = holding(&store, &reports).await;
    let pairs = Vec::from_iter((1..MANY).map(|number| (host(number), AccountId(2))));
    transaction.set_standing(&pairs, Standing::New).await.unwrap();

    reports.iter_mut().skip(3).step_by(2).for_each(|report| report.standing = Standing::New);
    assert_eq!(stored(&mut transaction).await, reports);
}

#[tokio::test]
async fn erasing_takes_the_comment_and_the_reporters_country_and_nothing_else() {
    let (_database, store) = fresh().await;
    let mut reports = reports();
    let mut transaction = holding(&store, &reports).await;
    transaction.erase_reporter_details(&reports[5..]).await.unwrap();

    for report in &mut reports[5..] {
        (report.comment, report.reporter_country) = (String::new(), None);
    }
    assert_eq!(stored(&mut transaction).await, reports);
}

#[tokio::test]
async fn whatever_changes_the_totals_leaves_them_to_be_settled() {
    async fn settle(transaction: &mut Transaction) {
        assert!(transaction.has_unsettled_totals().await.unwrap());
        transaction.settle_totals().await.unwrap();
        assert!(!transaction.has_unsettled_totals().await.unwrap());
    }
    let (_database, store) = fresh().await;
    let hourly = |report: Report| Report {
        reported_at: Timestamp::from_unix(report.id.0 * 3_600),
        ..report
    };
    let reports = Vec::from_iter(reports().into_iter().map(hourly));

    let mut transaction = holding(&store, &reports).await;
    settle(&mut transaction).await;
    transaction.erase_reporter_details(&reports).await.unwrap();
    settle(&mut transaction).await;
    transaction.add_categories(reports[0].id, CategorySet::of(&[14])).await.unwrap();
    settle(&mut transaction).await;
}

#[tokio::test]
async fn an_echo_leaves_no_totals_to_settle() {
    let (_database, store) = fresh().await;
    let echo = Report { echo: true, ..report(1, "203.0.113.7") };
    assert!(!holding(&store, &[echo]).await.has_unsettled_totals().await.unwrap());
}
