//! A mail server, an SMS carrier and a webhook's receiver, which keep what they are given.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::program::wait_for;

pub(crate) struct PostOffice {
    pub(crate) address: SocketAddr,
    desk: Arc<Desk>,
    _serving: JoinSet<()>,
}

#[derive(Default)]
struct Desk {
    /// Each as it came over the wire.
    taken: Mutex<Vec<String>>,
    /// The code that messages are refused with, or 0.
    refusal: AtomicU16,
    refused: AtomicUsize,
}

impl PostOffice {
    pub(crate) async fn smtp() -> Self {
        Self::open("127.0.0.1:0", speak_smtp).await
    }

    pub(crate) async fn carrier() -> Self {
        Self::receiver_at("127.0.0.1:0").await
    }

    pub(crate) async fn receiver_at(address: &str) -> Self {
        Self::open(address, speak_http).await
    }

    async fn open<F>(address: &str, speak: fn(BufReader<TcpStream>, Arc<Desk>) -> F) -> Self
    where
        F: Future<Output = std::io::Result<()>> + Send + 'static,
    {
        let (listener, desk) = (TcpListener::bind(address).await.unwrap(), Arc::<Desk>::default());
        let (address, shared, mut serving) =
            (listener.local_addr().unwrap(), Arc::clone(&desk), JoinSet::new());
        serving.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(speak(BufReader::new(stream), Arc::clone(&shared)));
            }
        });
        Self { address, desk, _serving: serving }
    }

    pub(crate) fn refuse_with(&self, code: Option<u16>) {
        self.desk.refusal.store(code.unwrap_or(0), Ordering::SeqCst);
    }

    pub(crate) fn refused(&self) -> usize {
        self.desk.refused.load(Ordering::SeqCst)
    }

    /// Waits until so many messages have been taken.
    pub(crate) async fn taken(&self, count: usize) -> Vec<String> {
        let taken =
            async || Some(self.desk.taken.lock().unwrap().clone()).filter(|all| all.len() >= count);
        wait_for("messages", taken).await
    }
}

impl Desk {
    /// Takes the message, or gives the code to refuse it with.
    fn receive(&self, message: String) -> Option<u16> {
        match self.refusal.load(Ordering::SeqCst) {
            0 => self.taken.lock().unwrap().push(message),
            code => {
                self.refused.fetch_add(1, Ordering::SeqCst);
                return Some(code);
            }
        }
        None
    }
}

async fn speak_smtp(mut stream: BufReader<TcpStream>, desk: Arc<Desk>) -> std::io::Result<()> {
    stream.write_all(b"220 mail.example ESMTP\r\n").await?;
    let mut dialogue = String::new();
    while stream.read_line(&mut dialogue).await? > 0 {
        let mut code = 250;
        if dialogue.ends_with("\r\nDATA\r\n") {
            stream.write_all(b"354 Go ahead\r\n").await?;
            while !dialogue.ends_with("\r\n.\r\n") && stream.read_line(&mut dialogue).await? > 0 {}
            code = desk.receive(std::mem::take(&mut dialogue)).unwrap_or(250);
        }
        stream.write_all(format!("{code} Done\r\n").as_bytes()).await?;
    }
    Ok(())
}

async fn speak_http(mut stream: BufReader<TcpStream>, desk: Arc<Desk>) -> std::io::Result<()> {
    let mut request = String::new();
    while !request.ends_with("\r\n\r\n") && stream.read_line(&mut request).await? > 0 {}
    let length =
        request.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    (&mut stream).take(length.unwrap_or(0)).read_to_string(&mut request).await?;
    let code = desk.receive(request).unwrap_or(201);
    stream.write_all(format!("HTTP/1.1 {code} Done\r\nConnection: close\r\n\r\n").as_bytes()).await
}
