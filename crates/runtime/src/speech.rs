//! Reads sentences aloud with the system's own speech program.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

/// Far longer than any prompt, and short enough for a pipe to take without waiting.
const MOST_LETTERS: usize = 600;

/// A program that speaks its standard input, and its arguments.
type Voice = (&'static str, &'static [&'static str]);

const WINDOWS_SCRIPT: &str = "[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; \
    (New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())";

const VOICES: &[Voice] = if cfg!(target_os = "macos") {
    &[("say", &[])]
} else if cfg!(windows) {
    &[("powershell", &["-NoProfile", "-NonInteractive", "-Command", WINDOWS_SCRIPT])]
} else {
    &[("espeak-ng", &["--stdin"]), ("espeak", &["--stdin"]), ("spd-say", &["--pipe-mode", "--wait"])]
};

/// Dropping it cuts the speech short.
pub struct Speaker {
    voices: &'static [Voice],
    speaking: Option<Child>,
}

impl Default for Speaker {
    fn default() -> Self {
        Self { voices: VOICES, speaking: None }
    }
}

impl Speaker {
    /// Interrupts whatever is being said, and does not wait.
    pub fn say(&mut self, text: &str) -> Result<()> {
        self.hush();
        let start = |(program, arguments): &Voice| {
            let mut command = Command::new(program);
            command.args(*arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        };
        let child = self.voices.iter().find_map(start);
        let child = self.speaking.insert(child.context("this computer has no speech program. Install espeak-ng")?);
        let mut input = child.stdin.take().context("the speech program takes no text")?;
        writeln!(input, "{}", plain(text)).context("the speech program has stopped")
    }

    pub fn hush(&mut self) {
        if let Some(mut child) = self.speaking.take() {
            // It may have finished already.
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.hush();
    }
}

/// Words and ordinary punctuation on one line. Speech programs obey `[[..]]`, `<..>` and lines that begin `!-!`.
fn plain(text: &str) -> String {
    // Only ASCII is ever a command, and many scripts need marks and joiners that are not letters.
    let is_word = |letter: char| letter.is_alphanumeric() || !(letter.is_ascii() || letter.is_control());
    let is_plain = |letter: char| is_word(letter) || ".,:?!'%-".contains(letter);
    let letters = text.chars().skip_while(|letter| !is_word(*letter)).take(MOST_LETTERS);
    let spaced: String = letters.map(|letter| if is_plain(letter) { letter } else { ' ' }).collect();
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_only_ever_words() {
        assert_eq!(plain("Zoë's turn: 42% to hit!"), "Zoë's turn: 42% to hit!");
        assert_eq!(plain("--लक्ष्मी, Zoe\u{308} and 🦖\u{1b}move."), "लक्ष्मी, Zoe\u{308} and 🦖 move.");
        assert_eq!(plain("!-!SET [[volm 0]]\n<audio src=\"x\"/> $(ls); `b`"), "SET volm 0 audio src x ls b");
    }

    #[test]
    fn a_computer_with_no_voice_says_what_to_install() {
        let mut speaker = Speaker { voices: &[("no-such-speech-program", &[])], speaking: None };
        assert!(speaker.say("Hello").unwrap_err().to_string().contains("espeak-ng"));
    }

    #[cfg(unix)]
    #[test]
    fn the_first_voice_that_exists_is_given_the_words_as_its_input() {
        let voices: &[Voice] = &[("no-such-speech-program", &[]), ("grep", &["-qx", "Luke ls moves."])];
        let mut speaker = Speaker { voices, speaking: None };
        speaker.say("Luke $(ls) moves.").unwrap();
        assert!(speaker.speaking.take().unwrap().wait().unwrap().success());
    }
}
