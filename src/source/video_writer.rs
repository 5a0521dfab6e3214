pub use crate::output::VideoWriter;
