//! A game's board, drawn whole and then cut into tiles that fit the page.

use tablesight_core::colours::{WHITE, ink_on};
use tablesight_core::geometry::Spot;

use super::drawing::{Drawing, INK, PENCIL, PageItem, Text, Xy, circle, pale, rectangle};
use crate::paper::BODY_MM;
use crate::{BoardArt, SpaceArt};

/// Columns and rows of tiles.
pub fn tiling(board: &BoardArt, scale: f32) -> [usize; 2] {
    [0, 1].map(|axis| (size_of(board)[axis] * scale / BODY_MM[axis]).ceil().max(1.0) as usize)
}

pub fn size_of(board: &BoardArt) -> Xy {
    [board.size_mm.0 as f32, board.size_mm.1 as f32]
}

/// Row by row from the top left. Each has its place written under it, outside the line that it is cut along.
pub fn tiles(board: &BoardArt, scale: f32) -> Vec<Drawing> {
    let [columns, rows] = tiling(board, scale);
    let [width, depth] = size_of(board).map(|side| side * scale);
    let tile = [width / columns as f32, depth / rows as f32];
    let centre = [BODY_MM[0] / 2.0, tile[1] / 2.0];
    let body = |(column, row): (usize, usize)| {
        let mut body = Drawing::default();
        let mut whole = Drawing::default();
        let origin = [centre[0] - (column as f32 + 0.5) * tile[0], -(row as f32) * tile[1]];
        whole.place(drawing(board), origin, scale, 0.0);
        body.marks.push(PageItem::Clipped(rectangle(centre, tile[0], tile[1]), whole));
        body.edge(rectangle(centre, tile[0], tile[1]), 0.2, PENCIL);
        let place = format!("Row {} of {rows} from the top, sheet {} of {columns} from the left", row + 1, column + 1);
        body.text(Text::new(place, [BODY_MM[0], -3.0], 2.0).anchored(1.0));
        body
    };
    (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))).map(body).collect()
}

/// The whole board, from its top left corner.
pub fn drawing(board: &BoardArt) -> Drawing {
    let [width, depth] = size_of(board);
    let on_paper = |spot: Spot| [spot.x as f32, depth - spot.y as f32];
    let mut art = Drawing::default();
    for cell in &board.cells {
        let corners: Vec<Xy> = cell.corners.iter().copied().map(on_paper).collect();
        let middle = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f32>() / corners.len() as f32);
        art.fill(corners.clone(), cell.colour);
        art.edge(corners, 0.3, PENCIL);
        art.text(
            Text::label(&cell.sign, middle, if cell.sign.len() < 3 { 7.0 } else { 3.0 }, ink_on(cell.colour))
                .within(20.0),
        );
    }
    for barrier in &board.barriers {
        art.line([on_paper(barrier.from), on_paper(barrier.to)], 3.0, barrier.colour);
    }
    art.edge(rectangle([width / 2.0, depth / 2.0], width - 1.0, depth - 1.0), 1.0, INK);
    for way in &board.ways {
        art.line([on_paper(way.from), on_paper(way.to)], 9.0, pale(way.colour));
    }
    for space in &board.spaces {
        art.place(space_art(space), on_paper(space.at), space.diameter_mm as f32 / 50.0, 0.0);
    }
    for way in &board.ways {
        // The head lies on the rim of the space that it leaves, or halfway across a gap.
        let radius = |at| board.spaces.iter().find(|space| space.at == at).map_or(0.0, |space| space.diameter_mm / 2.0);
        let along = (way.from.distance_to(way.to) + radius(way.from) - radius(way.to)) / 2.0;
        let heading = way.from.heading_to(way.to);
        let size = radius(way.to).min(radius(way.from)) / 6.0;
        let corner = |(x, y): (f64, f64)| on_paper(way.from.offset(heading, along + x * size, y * size));
        art.solid([(1.0, 0.0), (-0.8, 1.0), (-0.8, -1.0)].map(corner), way.colour);
    }
    // The board's corners are clicked in order from this one.
    art.text(Text::label("BOTTOM LEFT", [1.8, depth - 3.0], 1.8, INK).anchored(0.0));
    let credit = format!("{} · a layout of our own, not the published game's", board.name);
    art.text(Text::new(if board.is_ours { &credit } else { &board.name }, [width * 0.26, depth - 3.2], 2.6));
    art
}

/// Drawn 50 mm across.
fn space_art(space: &SpaceArt) -> Drawing {
    let mut art = Drawing::default();
    art.fill(circle([0.0, 0.0], 24.2), space.colour.map_or(WHITE, pale));
    art.edge(circle([0.0, 0.0], 24.2), if space.colour.is_some() { 1.6 } else { 0.7 }, space.colour.unwrap_or(INK));
    if let (Some(emblem), Some(colour)) = (space.emblem, space.colour) {
        art.emblem(emblem, [0.0, -15.0], 4.5, colour);
    }
    let mut lines = space.words.lines();
    art.text(Text::label(lines.next().unwrap_or_default(), [0.0, -1.5], 10.0, INK).within(34.0));
    for (line, y) in lines.zip([9.5, 16.5]) {
        art.text(Text::label(line, [0.0, y], 3.8, INK).within(30.0));
    }
    art
}
