use repute_net::http::{HttpClient, HttpError};

use crate::server::{ok, raw, serve};

async fn fetch(url: &str, most_bytes: u64) -> Result<String, HttpError> {
    let body = HttpClient::default().get(url).await?.read(most_bytes, &mut |_, _| ()).await?;
    Ok(String::from_utf8(body).unwrap())
}

#[tokio::test]
async fn a_request_names_the_product() {
    let url = serve(|head| ok(head.as_bytes())).await;
    let expected = format!("user-agent: repute/{}\r\n", env!("CARGO_PKG_VERSION"));
    assert!(fetch(&url, 1000).await.unwrap().contains(&expected));
}

#[tokio::test]
async fn five_redirects_are_followed_and_no_more() {
    let url = serve(|head| match head.chars().find_map(|first| first.to_digit(10)).unwrap() {
        0 => ok(b"here"),
        left => raw(&format!("302 Found\r\nlocation: /{}", left - 1), b""),
    })
    .await;
    assert_eq!(fetch(&format!("{url}/5"), 4).await.unwrap(), "here");
    assert!(matches!(fetch(&format!("{url}/6"), 4).await, Err(HttpError::TooManyRedirects { .. })));
}

#[tokio::test]
async fn a_body_is_capped_whether_or_not_its_length_is_announced() {
    for answer in [ok(b"12345"), raw("200 OK", b"12345")] {
        let url = serve(move |_| answer.clone()).await;
        assert_eq!(fetch(&url, 5).await.unwrap(), "12345");
        assert!(matches!(fetch(&url, 4).await, Err(HttpError::TooLarge { .. })));
    }
}

#[tokio::test]
async fn the_start_of_a_body_is_kept_even_if_the_rest_breaks_off() {
    let url = serve(|_| raw("200 OK\r\ncontent-length: 9", b"12345")).await;
    for (most_bytes, expected) in [(4, (true, "1234")), (8, (false, "12345"))] {
        let (response, mut body) = (HttpClient::default().get(&url).await.unwrap(), Vec::new());
        let outcome = response.read_start(most_bytes, &mut body).await;
        assert_eq!((outcome.is_ok(), str::from_utf8(&body).unwrap()), expected);
    }
}

#[tokio::test]
async fn an_error_repeats_neither_password_nor_token() {
    let url = serve(|_| raw("403 Forbidden", b"")).await;
    let with_secrets = format!("{}/file?token=secret", url.replace("//", "//me:secret@"));
    let error = fetch(&with_secrets, 0).await.unwrap_err();
    assert_eq!(error.to_string(), format!("{url}/file answered 403 Forbidden"));
}

#[tokio::test]
async fn only_http_urls_are_taken() {
    for url in ["", "mirror.test/geo", "ftp://mirror.test/geo"] {
        assert!(matches!(fetch(url, 0).await, Err(HttpError::InvalidUrl)), "{url}");
    }
}
