//! Small random pictures, such as a designer of games would draw for a generator to learn from.

use crate::wang::random::Random;

type Paint = fn(&mut SampleMap, &mut Random);

/// The kinds of picture, by name.
pub(super) const THEMES: [(&str, Paint); 3] = [("coast", coast), ("dungeon", dungeon), ("town", town)];

/// A square of symbols.
pub(super) struct SampleMap {
    rows: Vec<Vec<u8>>,
}

impl SampleMap {
    /// A picture of `side` × `side` in which one row, and one column, stands three times in a row. They can then be
    /// repeated at will, so its windows also cover every larger rectangle.
    pub fn painted(side: i32, paint: Paint, random: &mut Random) -> Self {
        let drawn = side as usize - 2;
        let mut map = Self { rows: vec![vec![0; drawn]; drawn] };
        paint(&mut map, random);
        map.with_tripled_row().transposed().with_tripled_row().transposed()
    }

    /// Triples the row that differs least from the next one, so that hardly any wall or road gets thicker.
    fn with_tripled_row(mut self) -> Self {
        let changes =
            |&y: &usize| self.rows[y].iter().zip(&self.rows[y + 1]).filter(|(own, next)| own != next).count();
        let y = (0..self.rows.len() - 1).min_by_key(changes).expect("there are several rows");
        self.rows.splice(y..y, [self.rows[y].clone(), self.rows[y].clone()]);
        self
    }

    fn transposed(self) -> Self {
        Self { rows: (0..self.rows[0].len()).map(|x| self.rows.iter().map(|row| row[x]).collect()).collect() }
    }

    fn side(&self) -> i32 {
        self.rows.len() as i32
    }

    pub fn positions(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let side = self.side();
        (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)))
    }

    pub fn get(&self, x: i32, y: i32) -> Option<u8> {
        self.rows.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?).copied()
    }

    /// Changes each symbol in the box between two opposite corners, which belong to it.
    fn repaint(&mut self, (x, y): (i32, i32), (other_x, other_y): (i32, i32), change: impl Fn(u8) -> u8) {
        for row in &mut self.rows[y.min(other_y) as usize..=y.max(other_y) as usize] {
            for symbol in &mut row[x.min(other_x) as usize..=x.max(other_x) as usize] {
                *symbol = change(*symbol);
            }
        }
    }

    fn fill(&mut self, corner: (i32, i32), opposite: (i32, i32), symbol: u8) {
        self.repaint(corner, opposite, |_| symbol);
    }

    /// Turns each `outer` symbol that touches an `inner` one, at a side or a corner, into `fringe`.
    fn add_fringe(&mut self, inner: u8, outer: u8, fringe: u8) {
        for (x, y) in self.positions() {
            let touches = (-1..=1).any(|dy| (-1..=1).any(|dx| self.get(x + dx, y + dy) == Some(inner)));
            if touches && self.get(x, y) == Some(outer) {
                self.fill((x, y), (x, y), fringe);
            }
        }
    }

    /// Whether the box between its north-west and south-east corner lies in the picture and has only `symbol`.
    fn is_all(&self, (left, top): (i32, i32), (right, bottom): (i32, i32), symbol: u8) -> bool {
        (top..=bottom).all(|y| (left..=right).all(|x| self.get(x, y) == Some(symbol)))
    }

    /// Puts boxes at random places, and returns the middle of each one that found room.
    fn scatter(&mut self, boxes: Boxes, random: &mut Random) -> Vec<(i32, i32)> {
        let Boxes { symbol, ground, sides: (shortest, longest), margin, area_per_attempt } = boxes;
        let mut middles = Vec::new();
        for _ in 0..self.side().pow(2) / area_per_attempt {
            let [left, top] = [(); 2].map(|()| between(0, self.side() - 1, random));
            let [right, bottom] = [left, top].map(|start| start + between(shortest, longest, random) - 1);
            if self.is_all((left - margin, top - margin), (right + margin, bottom + margin), ground) {
                self.fill((left, top), (right, bottom), symbol);
                middles.push(((left + right) / 2, (top + bottom) / 2));
            }
        }
        middles
    }
}

/// Boxes of `symbol` to be put at random where there is only `ground`, with `margin` of it around each.
struct Boxes {
    symbol: u8,
    ground: u8,
    /// The shortest and the longest side.
    sides: (i32, i32),
    margin: i32,
    /// One box is tried for so many positions of the picture.
    area_per_attempt: i32,
}

fn between(least: i32, most: i32, random: &mut Random) -> i32 {
    least + random.below((most - least + 1) as u32) as i32
}

/// Sea `~` in the north, with islands, and land `.` in the south, with woods `T`. Shallows `-` and a beach `:` lie
/// between them, and a road `=` winds from west to east.
fn coast(map: &mut SampleMap, random: &mut Random) {
    let last = map.side() - 1;
    map.fill((0, 0), (last, last), b'~');
    let (mut shore, mut road, mut x) = (last / 3, last - 3, 0);
    while x <= last {
        let end = last.min(x + between(1, 3, random));
        shore = (shore + between(-2, 2, random)).clamp(4, last / 2);
        map.fill((x, shore), (end, last), b'.');
        let turned = (road + between(-3, 3, random)).clamp(last / 2 + 2, last - 2);
        map.fill((x, road), (x, turned), b'=');
        map.fill((x, turned), (end, turned), b'=');
        (road, x) = (turned, end + 1);
    }
    map.scatter(Boxes { symbol: b'.', ground: b'~', sides: (1, 3), margin: 2, area_per_attempt: 40 }, random);
    map.add_fringe(b'.', b'~', b':');
    map.add_fringe(b':', b'~', b'-');
    map.scatter(Boxes { symbol: b'T', ground: b'.', sides: (1, 4), margin: 1, area_per_attempt: 4 }, random);
}

/// Rooms `.` with walls `#` and pillars `o`, cut into rock `%`. Corridors `=` join them through doors `+`.
fn dungeon(map: &mut SampleMap, random: &mut Random) {
    let last = map.side() - 1;
    map.fill((0, 0), (last, last), b'%');
    let rooms = map
        .scatter(Boxes { symbol: b'.', ground: b'%', sides: (3, 7), margin: 3, area_per_attempt: 2 }, random);
    map.add_fringe(b'.', b'%', b'#');
    let dig = |symbol| match symbol {
        b'%' => b'=',
        b'#' => b'+',
        open => open,
    };
    for (&from, &to) in rooms.iter().zip(rooms.iter().skip(1)) {
        let bend = (to.0, from.1);
        map.repaint(from, bend, dig);
        map.repaint(bend, to, dig);
    }
    map.scatter(Boxes { symbol: b'o', ground: b'.', sides: (1, 1), margin: 1, area_per_attempt: 8 }, random);
}

/// A ring road and streets `=` with pavements `:`, around blocks of lawn `.` with houses `H`, ponds `~` and trees `T`.
fn town(map: &mut SampleMap, random: &mut Random) {
    let last = map.side() - 1;
    map.fill((0, 0), (last, last), b'=');
    divide_into_blocks(map, [1, 1], [last - 1, last - 1], random);
    map.add_fringe(b'=', b'.', b':');
    map.scatter(Boxes { symbol: b'H', ground: b'.', sides: (2, 3), margin: 0, area_per_attempt: 6 }, random);
    map.scatter(Boxes { symbol: b'~', ground: b'.', sides: (1, 2), margin: 1, area_per_attempt: 6 }, random);
    map.scatter(Boxes { symbol: b'T', ground: b'.', sides: (1, 1), margin: 0, area_per_attempt: 30 }, random);
}

/// Cuts the box between two corners by a street across its longer side, again and again, and fills the parts with lawn.
fn divide_into_blocks(map: &mut SampleMap, first: [i32; 2], last: [i32; 2], random: &mut Random) {
    const SHORTEST_BLOCK: i32 = 5;
    let axis = usize::from(last[1] - first[1] > last[0] - first[0]);
    if last[axis] - first[axis] < 2 * SHORTEST_BLOCK + between(0, 3, random) {
        return map.fill(first.into(), last.into(), b'.');
    }
    let street = between(first[axis] + SHORTEST_BLOCK, last[axis] - SHORTEST_BLOCK, random);
    let (mut before, mut after) = (last, first);
    (before[axis], after[axis]) = (street - 1, street + 1);
    divide_into_blocks(map, first, before, random);
    divide_into_blocks(map, after, last, random);
}
