//! All that a remote's page is sent of its client's view. `pages/screen.js` in the phones crate draws it.

use serde::Serialize;

use tablesight_core::colours::Team;
use tablesight_core::table::PieceKind;
use tablesight_games::{Badge, DiceView, Die, Icon, SeatView, percent};
use tablesight_overlay::{pictogram, style};
use tablesight_referee::{Button, ClientId, Command, Seating, Session, View};

use super::NamedPortrait;
use super::picture::Picture;
use super::table::TablePicture;

const COMMENTARY_LINES: usize = 3;
const MOST_CHORES: usize = 3;
const WARNING: &str = "⚠";

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Screen {
    revision: u64,
    seating: Option<Seating>,
    players: Vec<Player>,
    turn: Option<Turn>,
    prompt: String,
    is_question: bool,
    pictures: Vec<Picture>,
    /// The token that this client is looking at.
    secret: Option<Picture>,
    dice: Vec<Hand>,
    notes: Vec<Note>,
    commentary: Vec<String>,
    choices: Vec<Choice>,
    tools: Vec<Choice>,
    /// Set while a number must be typed.
    largest_number: Option<u16>,
    can_tap: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Player {
    name: String,
    picture: Picture,
    score: i32,
    badges: String,
    /// This phone may take the seat.
    is_free: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Turn {
    words: String,
    picture: Picture,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Hand {
    label: String,
    dice: Vec<Picture>,
    /// The names of cards.
    words: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Note {
    glyph: &'static str,
    words: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Choice {
    label: String,
    pictures: Vec<Picture>,
    odds: Option<(f64, String)>,
    remark: String,
    is_advised: bool,
    /// Its picture says it all.
    is_tile: bool,
    /// `None` while it cannot be pressed.
    command: Option<String>,
}

impl Screen {
    pub fn of(session: &Session, client: ClientId, table: Option<&TablePicture>, portraits: &[NamedPortrait]) -> Self {
        let seating = session.seating(client);
        let Some(view) = session.play_view(client) else {
            return Self { seating: Some(seating), ..Self::between_games(session) };
        };
        let taken = session.taken_seats();
        let player = |(seat, player): (usize, &SeatView)| Player {
            name: player.name.clone(),
            picture: face_of_seat(view, seat, portraits),
            score: player.score,
            badges: player.badges.iter().map(badge_words).collect::<Vec<_>>().join("  "),
            is_free: seating == Seating::Seat(seat) || !taken.contains(&seat) && !view.computers.contains_key(&seat),
        };
        let next_die =
            view.pending_roll.as_ref().and_then(|pending| Some(&pending.roll.throws.get(pending.next?)?.die));
        let has_faces = view.buttons.iter().any(|button| matches!(button.command, Command::Die(_)));
        let latest = view.commentary.iter().skip(view.commentary.len().saturating_sub(COMMENTARY_LINES));
        Self {
            revision: view.revision,
            seating: Some(seating),
            players: view.game.seats.iter().enumerate().map(player).collect(),
            turn: Some(turn(view, portraits)),
            prompt: view.question.as_ref().map_or(&view.prompt, |question| &question.text).clone(),
            is_question: view.question.is_some(),
            pictures: pictogram::pictures(view)
                .iter()
                .map(|picture| Picture::of_pictogram(picture, portraits))
                .collect(),
            secret: view.peek.map(|(_, face)| Picture::chip(PieceKind::Token(face))),
            dice: dice(view),
            notes: notes(view, table),
            commentary: latest.map(|note| note.text.clone()).collect(),
            choices: choices(view, next_die, portraits),
            tools: if seating == Seating::Watching { Vec::new() } else { tools(view) },
            largest_number: next_die.map(Die::sides).filter(|sides| *sides > 6 && !has_faces && !view.is_waiting),
            can_tap: !view.is_waiting,
        }
    }

    fn between_games(session: &Session) -> Self {
        let Some(laid) = session.laid_table() else {
            return Self { prompt: "Ready! Choose a game on the computer.".into(), ..Self::default() };
        };
        let notes = laid
            .checks
            .into_iter()
            .map(|check| Note { glyph: if check.ok { "✔" } else { "○" }, words: check.text });
        Self { prompt: "Lay the table.".into(), notes: notes.collect(), ..Self::default() }
    }
}

fn badge_words(badge: &Badge) -> String {
    format!("{} {}", style::glyph(badge.icon), badge.text)
}

/// Its first toy that has a portrait, or else its colour and shape.
fn face_of_seat(view: &View, seat: usize, portraits: &[NamedPortrait]) -> Picture {
    let own =
        view.piece(view.game.active).into_iter().chain(&view.game.pieces).filter(|piece| piece.seat == Some(seat));
    let toy = own.map(|piece| &piece.name).find(|name| portraits.iter().any(|(toy, _)| toy == *name));
    Picture::side(toy.unwrap_or(&view.game.seats[seat].name), Team::of_seat(seat), portraits)
}

fn turn(view: &View, portraits: &[NamedPortrait]) -> Turn {
    let picture = match (view.game.turn, pictogram::team_in_turn(view)) {
        (Some(seat), _) if seat < view.game.seats.len() => face_of_seat(view, seat, portraits),
        (_, Some(team)) => Picture::side(team.word, team, &[]),
        (_, None) => Picture::icon(if view.outcome.is_some() { Icon::Star } else { Icon::Dice }),
    };
    Turn { words: view.game.turn_label.clone(), picture }
}

/// Those that have been entered for the roll that is awaited, or else the latest roll.
fn dice(view: &View) -> Vec<Hand> {
    if let Some(pending) = view.pending_roll.as_ref().filter(|pending| !pending.entered.concat().is_empty()) {
        let hands = pending.roll.throws.iter().zip(&pending.entered).map(|(throw, entered)| {
            let dice = (0..throw.count).map(|die| Picture::die(&throw.die, entered.get(die).copied(), throw.seat));
            Hand { label: throw.label.clone(), dice: dice.collect(), words: String::new() }
        });
        return hands.collect();
    }
    let hand = |DiceView { label, seat, die, faces, .. }: &DiceView| {
        let cards = faces.iter().filter_map(|face| die.picture(*face)).filter(|(icon, _)| *icon == Icon::Card);
        Hand {
            label: label.clone(),
            dice: faces.iter().map(|face| Picture::die(die, Some(*face), *seat)).collect(),
            words: cards.map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(", "),
        }
    };
    view.game.dice.iter().map(hand).collect()
}

fn notes(view: &View, table: Option<&TablePicture>) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut add = |glyph, words: String| notes.push(Note { glyph, words });
    view.notice.iter().for_each(|notice| add(WARNING, notice.clone()));
    view.advice.iter().for_each(|advice| add("💡", advice.clone()));
    if !view.guesses.is_empty() {
        add("↶", format!("{} If not, undo.", view.guesses.join(" ")));
    }
    let chores = view.ghosts.iter().filter(|ghost| !ghost.done && ghost.text != view.prompt);
    chores.take(MOST_CHORES).for_each(|ghost| add(style::glyph(Icon::PickUp), ghost.text.clone()));
    if let Some(piece) = view.piece(view.selected) {
        add(style::glyph(Icon::Actor), format!("{}  {}", piece.name, piece.detail));
    }
    for (id, gap) in table.iter().flat_map(|table| &table.overlay.notes) {
        view.piece(Some(*id)).into_iter().for_each(|piece| add("📏", format!("{}: {gap}", piece.name)));
    }
    view.game.dice_result.iter().for_each(|result| add(style::glyph(Icon::Dice), result.clone()));
    for (player, award) in view.game.seats.iter().zip(view.story.iter().flat_map(|story| &story.awards)) {
        add(style::glyph(Icon::Star), format!("{}: {}! {}", player.name, award.title, award.why));
    }
    notes
}

fn choices(view: &View, next_die: Option<&Die>, portraits: &[NamedPortrait]) -> Vec<Choice> {
    if view.aiming {
        return vec![tool("✖", "Cancel", Some(Command::Select(None)))];
    }
    // A roster has a button for each of its models.
    let is_shown =
        |button: &&Button| view.game.roster.is_none() || button.actor.is_none() || button.actor == view.selected;
    let buttons: Vec<_> = view.all_buttons().filter(is_shown).collect();
    let choice = |button: &&Button| {
        let die = match (&button.command, next_die) {
            (Command::Die(face), Some(die @ Die::Numbered(_))) => Some(Picture::die(die, Some(*face), None)),
            (Command::NameDie { face: Some(face), .. }, _) => Some(Picture::die(&Die::D6, Some(*face), None)),
            _ => None,
        };
        let actor = view.piece(button.actor);
        let deed = (actor.is_none() || button.icon != Icon::Actor).then(|| Picture::icon(button.icon));
        let unnamed = actor.map(|piece| piece.name.as_str()).filter(|name| !button.label.contains(name));
        let doubt = button.too_close_to_call.then_some("Too close to call: use the stick");
        Choice {
            label: button.label.clone(),
            is_tile: die.is_some(),
            pictures: match die {
                Some(die) => vec![die],
                None => actor.map(|piece| Picture::piece(piece, portraits)).into_iter().chain(deed).collect(),
            },
            odds: button.odds.map(|odds| (odds, percent(odds))),
            remark: doubt.or(unnamed).unwrap_or_default().into(),
            is_advised: button.advised || buttons.len() == 1,
            command: serde_json::to_string(&button.command).ok(),
        }
    };
    buttons.iter().map(choice).collect()
}

fn tools(view: &View) -> Vec<Choice> {
    vec![
        tool("↶", "Undo", view.can_undo.then_some(Command::Undo)),
        tool("↷", "Redo", view.can_redo.then_some(Command::Redo)),
        tool("💡", "Hint", view.can_hint.then_some(Command::Hint)),
    ]
}

fn tool(glyph: &str, label: &str, command: Option<Command>) -> Choice {
    let command = command.and_then(|command| serde_json::to_string(&command).ok());
    Choice { label: label.into(), pictures: vec![Picture::sign(label, glyph)], command, ..Choice::default() }
}
