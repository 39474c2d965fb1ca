//! Cuts lists into pages.

use super::{Error, Result};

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

    pub(super) fn start<T>(&self, read: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let invalid = || Error::BadParameter("cursor must be the nextCursor of an earlier page".into());
        let cursor = self.cursor.as_deref().filter(|cursor| !cursor.is_empty());
        cursor.map(|cursor| read(cursor).ok_or_else(invalid)).transpose()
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
