//! Cuts lists into pages.

use super::{Error, Result};
use kubewright_providers::document::check_name;
use std::str::FromStr;

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1000;

pub struct Page {
    pub limit: Option<u32>,
    pub cursor: Option<String>,
}

impl Page {
    /// One more than the page holds, to learn whether another follows.
    pub(super) fn rows_to_fetch(&self) -> Result<u32> {
        match self.limit.unwrap_or(DEFAULT_LIMIT) {
            limit @ 1..=MAX_LIMIT => Ok(limit + 1),
            _ => Err(Error::BadParameter(format!("limit must be from 1 to {MAX_LIMIT}"))),
        }
    }

    fn start<T>(&self, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let invalid = || Error::BadParameter("cursor must be the nextCursor of an earlier page".into());
        let cursor = self.cursor.as_deref().filter(|cursor| !cursor.is_empty());
        cursor.map(|cursor| read(cursor).ok_or_else(invalid)).transpose()
    }

    /// For lists in order of name.
    pub(super) fn after_name(&self) -> Result<String> {
        Ok(self.start(|cursor| check_name(cursor).ok().map(|()| cursor.to_owned()))?.unwrap_or_default())
    }

    /// For lists in order of rank, project and name.
    pub(super) fn after_ranked_pair(&self) -> Result<(u8, String, String)> {
        let read = |cursor: &str| {
            let (rank, rest) = cursor.split_once('.')?;
            let (project, name) = rest.split_once('.')?;
            check_name(project).and(check_name(name)).ok()?;
            Some((rank.parse().ok()?, project.to_owned(), name.to_owned()))
        };
        Ok(self.start(read)?.unwrap_or_default())
    }

    /// For lists that put the newest first.
    pub(super) fn before<T: FromStr>(&self, first: T) -> Result<T> {
        Ok(self.start(|cursor| cursor.parse().ok())?.unwrap_or(first))
    }

    /// Drops the extra row, and gives the next page's cursor if there was one.
    pub(super) fn cut<T>(&self, rows: &mut Vec<T>, cursor: impl FnOnce(&T) -> String) -> Option<String> {
        if rows.len() <= self.limit.unwrap_or(DEFAULT_LIMIT) as usize {
            return None;
        }
        rows.pop();
        rows.last().map(cursor)
    }
}
