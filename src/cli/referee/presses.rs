//! Reads presses from standard input, one line each.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};

use anyhow::{Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;
use serde_json::Value;

use tablesight_core::geometry::Spot;
use tablesight_runtime::runner::Remote;

const LONGEST_LINE: u64 = 4096;
/// With this many waiting for their times, reading waits too.
const MOST_WAITING: usize = 10_000;

#[derive(Debug, PartialEq)]
pub struct TypedPress {
    pub line: usize,
    pub button: String,
    /// On a file's own clock.
    pub time_s: f64,
    pub place: Option<Spot>,
}

pub struct Presses {
    read: Receiver<TypedPress>,
    next: Option<TypedPress>,
}

impl Presses {
    /// Each press wakes the runner. A line that cannot be read is named on standard error, and passed over.
    pub fn from_standard_input(runner: Remote) -> Self {
        let (sender, read) = mpsc::sync_channel(MOST_WAITING);
        std::thread::spawn(move || {
            let mut input = as_utf8(io::stdin().lock());
            for line in 1.. {
                let Ok(Some(text)) = read_line(&mut input) else { return };
                match text.and_then(|text| parse(&text, line)) {
                    Ok(Some(press)) => {
                        if sender.send(press).is_err() {
                            return;
                        }
                        runner.wake();
                    }
                    Ok(None) => {}
                    Err(why) => eprintln!(
                        r#"Line {line} of the presses is passed over: {why}. Write it as {{"button":"end-turn","time_s":12.5}}."#
                    ),
                }
            }
        });
        Self { read, next: None }
    }

    /// The first of those that are waiting, if it is due.
    pub fn take_if(&mut self, is_due: impl FnOnce(&TypedPress) -> bool) -> Option<TypedPress> {
        if self.next.is_none() {
            self.next = self.read.try_recv().ok();
        }
        self.next.take_if(|press| is_due(press))
    }
}

fn as_utf8(mut input: impl BufRead + 'static) -> Box<dyn BufRead> {
    // The decoder waits for three bytes, which would hold back a first press such as `4`.
    if input.fill_buf().is_ok_and(|start| start.len() < 3) {
        return Box::new(input);
    }
    Box::new(BufReader::new(DecodeReaderBytes::new(input)))
}

/// `None` at the end of the input.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Result<String>>> {
    let mut bytes = Vec::new();
    let length = input.take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes)?;
    if length as u64 > LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Some(Err(anyhow!("it is over {LONGEST_LINE} bytes long"))));
    }
    Ok((length > 0).then(|| Ok(String::from_utf8_lossy(&bytes).into_owned())))
}

/// A bare id is a press too, for someone at a keyboard.
fn parse(text: &str, line: usize) -> Result<Option<TypedPress>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Fields {
        button: Value,
        #[serde(default)]
        time_s: f64,
        x_mm: Option<f64>,
        y_mm: Option<f64>,
    }
    ensure!(!text.contains('\0'), "it is not UTF-8, but perhaps UTF-16 with no byte order mark");
    let text = text.trim_start_matches('\u{feff}').trim();
    if !text.starts_with('{') {
        return Ok((!text.is_empty()).then(|| TypedPress { line, button: text.into(), time_s: 0.0, place: None }));
    }
    let Fields { button, time_s, x_mm, y_mm } = serde_json::from_str(text)?;
    let button = match button {
        Value::String(id) => id,
        Value::Number(face) => face.to_string(),
        _ => bail!("its button is not an id"),
    };
    ensure!(x_mm.is_some() == y_mm.is_some(), "a place needs both x_mm and y_mm");
    let place = x_mm.zip(y_mm).map(|(x, y)| Spot::on_table(x, y));
    Ok(Some(TypedPress { line, button, time_s, place }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn buttons_in(bytes: Vec<u8>) -> Vec<String> {
        let mut input = as_utf8(io::Cursor::new(bytes));
        let lines = std::iter::from_fn(|| read_line(&mut input).unwrap());
        lines.map(|text| parse(&text.unwrap(), 1).unwrap().unwrap().button).collect()
    }

    #[test]
    fn presses_are_the_same_as_windows_saves_them() {
        let text = "\u{feff}{\"button\":\"end-turn\"}\r\n4\r\n";
        let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for bytes in [text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(buttons_in(bytes), ["end-turn", "4"]);
        }
        assert_eq!(buttons_in("4\n".into()), ["4"]);
    }
}
