//! Conversions between the model's types and columns.

use super::{Error, Result};
use kubewright_core::format;
use serde::{
    Serialize,
    de::{DeserializeOwned, value::StrDeserializer},
};
use serde_json::Value;
use sqlx::{Row, postgres::PgRow};

/// Comes before any of a row's documents is read. Postgres guards the writes itself.
pub fn check_format(row: &PgRow) -> Result<()> {
    format::check(row.try_get("format")?).map_err(Error::NewerFormat)
}

pub fn document<T: DeserializeOwned>(row: &PgRow, column: &str) -> Result<T> {
    Ok(serde_json::from_str(row.try_get(column)?)?)
}

pub fn optional_document<T: DeserializeOwned>(row: &PgRow, column: &str) -> Result<Option<T>> {
    Ok(row.try_get::<Option<&str>, _>(column)?.map(serde_json::from_str).transpose()?)
}

/// Reads an enum from its name in the API.
pub fn variant<T: DeserializeOwned>(row: &PgRow, column: &str) -> Result<T> {
    Ok(T::deserialize(StrDeserializer::<serde_json::Error>::new(row.try_get(column)?))?)
}

pub fn variant_name(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(Value::String(name)) => name,
        _ => unreachable!("only enums without data are stored by name"),
    }
}

/// Text from a host may hold the one character that Postgres refuses.
pub fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
