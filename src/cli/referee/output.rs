//! Prints a game's events and questions, as JSON or in words.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use tablesight_core::text::on_one_line;
use tablesight_referee::{GameStart, Record, View};
use tablesight_runtime::playback::clock;
use tablesight_runtime::recording::{GameEvents, Recording, TimelineEvent};

use super::buttons::NamedButton;
use crate::cli::writing::Printer;

pub struct Output {
    json: bool,
    /// Lists the buttons whenever they change, and not only for a question.
    lists_buttons: bool,
    printer: Printer,
    events: GameEvents,
    /// How many lines of the log have been told.
    told: usize,
    last_note: String,
    asked: Vec<Prompt>,
    /// That of the view for which they were asked.
    revision: u64,
}

#[derive(Clone, PartialEq, Serialize)]
struct Prompt {
    event: PromptKind,
    text: String,
    buttons: Vec<NamedButton>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum PromptKind {
    /// Play needs an answer that the table cannot give.
    Question,
    Buttons,
}

impl Output {
    pub fn new(start: &GameStart, json: bool, lists_buttons: bool) -> Result<Self> {
        Ok(Self {
            json,
            lists_buttons,
            printer: Printer::default(),
            events: GameEvents::new(start)?,
            told: 0,
            last_note: String::new(),
            asked: Vec::new(),
            revision: 0,
        })
    }

    pub fn has_reader(&self) -> bool {
        !self.printer.reader_left
    }

    /// Prints what the log has gained, just as `replay` would.
    pub fn tell_events(&mut self, recording: &Recording) -> Result<()> {
        let untold = &recording.lines[self.told..];
        self.told = recording.lines.len();
        for line in untold {
            let Record::Play(entry) = &line.record else { continue };
            for event in self.events.follow(line.time_s, entry)? {
                self.tell(&event)?;
            }
        }
        Ok(())
    }

    pub fn tell_end(&mut self) -> Result<()> {
        match self.events.end() {
            // A game announces its own winner.
            Some(end) if self.json || end.note.text != self.last_note => self.tell(&end),
            _ => Ok(()),
        }
    }

    /// Prints what is being asked, unless it has been already. `buttons` are the view's.
    pub fn ask(&mut self, view: &View, buttons: &[NamedButton], time_s: f64) -> Result<()> {
        let mut prompts = Vec::new();
        if let Some(question) = &view.question {
            let answers = buttons[..question.buttons.len()].to_vec();
            prompts.push(Prompt { event: PromptKind::Question, text: question.text.clone(), buttons: answers });
        }
        if view.needs_press || self.lists_buttons {
            let event = if view.needs_press { PromptKind::Question } else { PromptKind::Buttons };
            prompts.push(Prompt { event, text: view.prompt.clone(), buttons: buttons.to_vec() });
        }
        // A step of play may lead to the very same choice again. A question about the table just stays open.
        if std::mem::replace(&mut self.revision, view.revision) != view.revision {
            self.asked.retain(|asked| view.question.as_ref().is_some_and(|open| open.text == asked.text));
        }
        for prompt in &prompts {
            if self.asked.iter().all(|asked| asked.event != prompt.event || asked.text != prompt.text) {
                self.print_prompt(prompt, time_s)?;
            }
        }
        self.asked = prompts;
        Ok(())
    }

    fn tell(&mut self, event: &TimelineEvent) -> Result<()> {
        if self.json {
            self.printer.print(&format!("{}\n", serde_json::to_string(event)?))?;
        } else if !event.note.quiet {
            self.last_note.clone_from(&event.note.text);
            self.printer.print(&format!("{}  {}\n", clock(event.time_s), on_one_line(&event.note.text)))?;
        }
        Ok(())
    }

    fn print_prompt(&mut self, prompt: &Prompt, time_s: f64) -> Result<()> {
        #[derive(Serialize)]
        struct Timed<'a> {
            time_s: f64,
            #[serde(flatten)]
            prompt: &'a Prompt,
        }
        if self.json {
            return Ok(self.printer.print(&format!("{}\n", serde_json::to_string(&Timed { time_s, prompt })?))?);
        }
        let sign = if prompt.event == PromptKind::Question { '?' } else { '>' };
        let mut words = format!("{}  {sign} {}\n", clock(time_s), on_one_line(&prompt.text));
        for button in &prompt.buttons {
            writeln!(words, "        {}  ({})", button.id, on_one_line(&button.label))?;
        }
        Ok(self.printer.print(&words)?)
    }
}
