//! Background work. A job is written by the transaction that causes it, and claimed for a while
//! by whichever process gets there first.

use repute_core::Timestamp;

use crate::{Reader, Result, Unordered};

/// A claim on a job. It ends when the job is claimed again or scheduled anew.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Job {
    pub name: String,
    pub task: String,
    claim: i64,
    /// Tells this claim from one on a later job of the same name, whose count starts again.
    until: Timestamp,
}

impl Reader {
    /// What is left of the job of that name, if there is one.
    pub async fn task_of(&mut self, name: String) -> Result<Option<String>> {
        let select = self.sql("SELECT task FROM jobs WHERE name = ?");
        select.bind(&name).optional(|row| row.get("task")).await
    }

    pub async fn has_due_job(&mut self, now: Timestamp) -> Result<bool> {
        let due = self
            .sql("SELECT name FROM jobs WHERE due_at <= ? LIMIT 1")
            .bind(&now)
            .optional(|_| Ok(()))
            .await?;
        Ok(due.is_some())
    }
}

impl Unordered {
    /// Schedules a job, replacing any of that name.
    pub async fn schedule_job(
        &mut self,
        name: String,
        task: String,
        due_at: Timestamp,
    ) -> Result<()> {
        self.sql(
            "INSERT INTO jobs (name, task, due_at, claim) VALUES (?, ?, ?, 0)
             ON CONFLICT (name) DO UPDATE
             SET task = excluded.task, due_at = excluded.due_at, claim = jobs.claim + 1",
        )
        .bind(&name)
        .bind(&task)
        .bind(&due_at)
        .execute()
        .await
        .map(drop)
    }

    /// Claims the job that has been due longest. If nothing more is heard, it is due again `until`.
    pub async fn claim_job(&mut self, now: Timestamp, until: Timestamp) -> Result<Option<Job>> {
        // The second test of due_at is what PostgreSQL repeats after waiting for a rival's lock.
        self.sql(
            "UPDATE jobs SET due_at = ?, claim = claim + 1
             WHERE name = (SELECT name FROM jobs WHERE due_at <= ? ORDER BY due_at, claim LIMIT 1)
               AND due_at <= ?
             RETURNING name, task, claim",
        )
        .bind(&until)
        .bind(&now)
        .bind(&now)
        .optional(|row| {
            Ok(Job {
                name: row.get("name")?,
                task: row.get("task")?,
                claim: row.get("claim")?,
                until,
            })
        })
        .await
    }

    /// Hands a job back with what is left to do. Says whether the claim still held.
    pub async fn continue_job(
        &mut self,
        job: &Job,
        task: String,
        due_at: Timestamp,
    ) -> Result<bool> {
        let changed = self
            .sql("UPDATE jobs SET task = ?, due_at = ? WHERE name = ? AND claim = ? AND due_at = ?")
            .bind(&task)
            .bind(&due_at)
            .bind(&job.name)
            .bind(&job.claim)
            .bind(&job.until)
            .execute()
            .await?;
        Ok(changed == 1)
    }

    /// Says whether the claim still held.
    pub async fn finish_job(&mut self, job: &Job) -> Result<bool> {
        let deleted = self
            .sql("DELETE FROM jobs WHERE name = ? AND claim = ? AND due_at = ?")
            .bind(&job.name)
            .bind(&job.claim)
            .bind(&job.until)
            .execute()
            .await?;
        Ok(deleted == 1)
    }
}
