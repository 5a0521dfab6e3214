//! A worker's panic, as an error that can be shown.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};

/// For a thread's whole work, whose panic would otherwise look like its normal end.
pub fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(error_of_panic(panic)))
}

pub fn error_of_panic(panic: Box<dyn Any + Send>) -> anyhow::Error {
    let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    anyhow!("tablesight has met a fault of its own ({}). Try again, and please report it", words.unwrap_or("unknown"))
}
