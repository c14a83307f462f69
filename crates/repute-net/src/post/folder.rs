//! Where the service's own mail goes while there is no mail server.

use std::io;
use std::path::PathBuf;

use repute_core::relay::Mail;
use tokio::fs::{DirBuilder, OpenOptions};
use tokio::io::AsyncWriteExt;

use super::DeliveryError;

pub struct MailFolder(pub PathBuf);

impl MailFolder {
    /// Writes plain text, in which a link can be clicked, for the service's user alone.
    pub async fn put(&self, mail: &Mail, id: &str) -> Result<PathBuf, DeliveryError> {
        let path = self.0.join(format!("{id}.txt"));
        let body = mail.text.as_deref().unwrap_or_default();
        let text = format!("To: {}\nSubject: {}\n\n{body}", mail.to, mail.subject);
        let written: io::Result<()> = async {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.0).await?;
            let mut file = OpenOptions::new()
                .write(true)
                .create(true)
                .truncate(true)
                .mode(0o600)
                .open(&path)
                .await?;
            file.write_all(text.as_bytes()).await?;
            file.flush().await
        }
        .await;
        match written {
            Ok(()) => Ok(path),
            Err(error) => Err(DeliveryError::Passing(format!("{}: {error}", path.display()))),
        }
    }
}
