//! Reads sentences aloud with the system's own speech program.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Far longer than any prompt, and short enough for a pipe to take without waiting.
const MOST_LETTERS: usize = 1000;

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
            command.args(*arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()
        };
        let child = self.voices.iter().find_map(start);
        let child = self.speaking.insert(child.context("this computer has no speech program. Install espeak-ng")?);
        let mut input = child.stdin.take().context("the speech program takes no text")?;
        writeln!(input, "{}", plain(text)).context("the speech program has stopped")
    }

    /// Whether it is still speaking, or the error if it has finished and nothing can have been heard.
    pub fn is_speaking(&mut self) -> Result<bool> {
        let Some(child) = &mut self.speaking else { return Ok(false) };
        let Some(status) = child.try_wait()? else { return Ok(true) };
        let complaints = self.speaking.take().and_then(|child| child.stderr).map(io::read_to_string);
        // With no sound device, espeak says so and then reports success.
        let has_failed =
            complaints.and_then(Result::ok).is_some_and(|text| text.lines().any(|line| line.starts_with("error")));
        ensure!(status.success() && !has_failed, "the speech program failed. Check that this computer can play sound");
        Ok(false)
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
    let spelt = |letter: char| match letter {
        '+' => " plus ".into(),
        _ if is_beyond_the_voice(letter) => any_ascii::any_ascii_char(letter).to_lowercase(),
        _ => letter.to_string(),
    };
    let text: String = text.chars().take(MOST_LETTERS).map(spelt).collect();
    // Only ASCII is ever a command, and many scripts need marks and joiners that are not letters.
    let is_word = |letter: char| letter.is_alphanumeric() || !(letter.is_ascii() || letter.is_control());
    let is_plain = |letter: char| is_word(letter) || ".,:?!'%-".contains(letter);
    let letters = text.chars().skip_while(|letter| !is_word(*letter));
    let spaced: String = letters.map(|letter| if is_plain(letter) { letter } else { ' ' }).collect();
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether an English voice would skip a letter or say its name, so that it is better spelt in Latin ones.
fn is_beyond_the_voice(letter: char) -> bool {
    let is_latin = matches!(letter, '\0'..='\u{36f}' | '\u{1e00}'..='\u{1eff}');
    // espeak changes language for Armenian, the scripts of India, Georgian and Korean.
    let has_a_voice = cfg!(target_os = "linux")
        && matches!(letter, '\u{530}'..='\u{58f}' | '\u{900}'..='\u{dff}' | '\u{10a0}'..='\u{10ff}' | '\u{ac00}'..='\u{d7af}');
    letter.is_alphabetic() && !is_latin && !has_a_voice
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_only_ever_words() {
        assert_eq!(plain("Zoë's turn: 42% to hit!"), "Zoë's turn: 42% to hit!");
        assert_eq!(plain("--Zoe\u{308} and 🦖\u{1b}move at +2."), "Zoe\u{308} and 🦖 move at plus 2.");
        assert_eq!(plain("!-!SET [[volm 0]]\n<audio src=\"x\"/> $(ls); `b`"), "SET volm 0 audio src x ls b");
    }

    #[test]
    fn a_name_in_any_script_reaches_the_voice_in_letters_that_it_can_say() {
        assert_eq!(plain("Маша, Νίκος, 小明 and さくら"), "masha, nikos, xiaoming and sakura");
        assert_eq!(plain("लक्ष्मी") == "लक्ष्मी", cfg!(target_os = "linux"));
    }

    #[cfg(unix)]
    #[test]
    fn a_voice_that_fails_is_reported_even_if_it_claims_success() {
        let cases: [(&[Voice], bool); 3] = [
            (&[("sh", &["-c", "read words; exit 1"])], false),
            (&[("sh", &["-c", "read words; echo 'error: No such device' >&2"])], false),
            (&[("sh", &["-c", "read words; echo 'ALSA lib: a remark' >&2"])], true),
        ];
        for (voices, works) in cases {
            let mut speaker = Speaker { voices, speaking: None };
            speaker.say("Hello").unwrap();
            speaker.speaking.as_mut().unwrap().wait().unwrap();
            assert_eq!(speaker.is_speaking().is_ok(), works);
        }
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
