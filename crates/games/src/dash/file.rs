//! Reads a game file, which docs/board-games.md describes.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use tablesight_core::geometry::board::BoardFile;
use tablesight_core::text::Name;

use super::config::{self, Config, House, NAME, Player, Racer};
use super::course::{COLOURS, Course, LaneStep};
use super::deck::{Deck, FORM};
use super::laying;
use super::position::MOST_TOKENS;
use crate::cards::CardEntry;
use crate::{GameText, Problem, Purpose, Setup};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GameFile {
    #[serde(default, rename = "rules")]
    _rules: IgnoredAny,
    #[serde(default)]
    with: Vec<Spanned<String>>,
    #[serde(default)]
    house: House,
    #[serde(default)]
    player: Vec<Spanned<PlayerEntry>>,
    board: Option<BoardFile>,
    board_corners: Option<Spanned<Vec<[f64; 2]>>>,
    #[serde(default)]
    card: Vec<CardEntry>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlayerEntry {
    name: Option<Name>,
    figures: Option<Vec<u8>>,
    names: Vec<Name>,
    steps: Vec<LaneStep>,
}

pub fn read(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
    let file = text.parse::<GameFile>()?;
    let mut options = options.to_vec();
    let known = config::menu(&[]).options;
    for option in &file.with {
        let names = known.iter().map(|known| (known.name.as_str(), known.name.clone()));
        options.push(text.choice(option, "an option of this game", names)?);
    }
    let course: Course = match &file.board {
        Some(board) => board.build(text.0)?.try_into()?,
        None => Course::ours(),
    };
    let corners = file.board_corners.as_ref().map(|corners| text.board_corners(corners, &course.board)).transpose()?;
    let deck = match &file.card[..] {
        [] => Deck::ours(),
        entries => Deck::of_equals("your cards", &FORM.entries(text, entries)?)?,
    };
    if let Some(extra) = file.player.get(COLOURS.len()) {
        return Err(text.problem(extra.span(), "this game is for 2 to 4 players. Leave this one out"));
    }
    let entries =
        if file.player.is_empty() { vec![Spanned::new(0..0, PlayerEntry::default()); 2] } else { file.player };
    let mut players: Vec<Player> = Vec::new();
    for (seat, entry) in entries.iter().enumerate() {
        let fault = |message: String| text.problem(entry.span(), message);
        let player = entry.get_ref().player(seat, config::tokens_each(&options)).map_err(fault)?;
        let own = player.racers.len();
        let first = players.first().map(|first| first.racers.len());
        if let Some(first) = first.filter(|first| purpose == Purpose::Play && *first != own) {
            return Err(fault(format!("{} has {own} tokens. Give every player the same: {first}", player.name)));
        }
        players.push(player);
    }
    let config = Config::new(players, course, deck, file.house, &options).checked()?;
    let setup = Setup { board_corners: corners.unwrap_or_default(), ..Setup::new(NAME, &config) };
    let is_position = entries.iter().any(|entry| !entry.get_ref().steps.is_empty());
    Ok(if is_position { laying::lay_out(&config, &setup).setup } else { setup })
}

impl PlayerEntry {
    fn player(&self, seat: usize, usual_count: usize) -> Result<Player, String> {
        let name = Name::given(self.name.as_ref()).unwrap_or(COLOURS[seat].into());
        let listed = self.names.len().max(self.steps.len());
        let count = if listed == 0 { usual_count } else { listed.min(MOST_TOKENS) };
        let usual = || (1..=count).map(|place| (seat * usual_count.max(count) + place) as u8).collect();
        let figures = self.figures.clone().unwrap_or_else(usual);
        if listed > figures.len() {
            return Err(format!("{name} has {} tokens, but more names or steps than that", figures.len()));
        }
        let racer = |(index, figure)| Racer {
            step: self.steps.get(index).copied().unwrap_or_default(),
            ..Racer::new(&name, figure, self.names.get(index).map_or("", |name: &Name| &name.0))
        };
        Ok(Player { racers: figures.into_iter().enumerate().map(racer).collect(), name: name.into() })
    }
}
