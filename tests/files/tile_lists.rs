use std::path::Path;

use wangbench::input::{Input, read_tile_set, tile_set_from_bytes};
use wangbench::wang::{MAX_TILES, TileSet, builtin};

use crate::{assert_mentions, in_package, marked_encodings};

fn read(text: impl AsRef<[u8]>, order: Option<&str>) -> Result<TileSet, String> {
    let order = order.map(|order| order.parse().unwrap());
    tile_set_from_bytes(Path::new("tiles.txt"), text.as_ref(), order).map_err(|error| error.to_string())
}

fn expected() -> TileSet {
    TileSet::new([[4, 2, 1, 2], [2, 2, 0, 2], [1, 1, 1, 3]]).unwrap()
}

#[test]
fn a_list_gives_the_same_set_however_it_is_pasted() {
    for text in [
        "2 4 2 1\n2 2 2 0\n1 1 3 1",
        "# three tiles\r\n2,4,2,1,\r\n\r\n2, 2, \"2\", 0 # the second\r\n,,,\r\n1,1,3,1\r\n",
        "2;4;2;1\n2;2;2;0\n1;1;3;1",
        "2\t4\t2\t1\n2\t2\t2\t0\n1\t1\t3\t1\t\t",
        ",E,N,W,S\n0,2,4,2,1\n1,2,2,2,0\n2,1,1,3,1",
        "| id | E | N | W | S |\n|:--|--:|---|---|:-:|\n| a | 2 | 4 | 2 | 1 |\n|b|2|2|2|0|\n|c|1|1|3|1|",
        "np.array([[2, 4, 2, 1], [2, 2, 2, 0], [1, 1, 3, 1]], dtype=np.uint8)",
        "[{'n': 4, 'e': 2, 's': 1, 'w': 2}, Tile(top=2, left=2, right=2, down=0), (1, 1, 3, 1)]",
        "T = WangTileSet(['2421', '2220',\n'1131'])",
        "2421\n2220\n1131",
        "(2,4,2,1),\n(2,2,2,0),\n(1,1,3,1)",
        "2 4 2 1\r2\u{a0}2 2 0\r\u{200b}1 1 3 1\r",
        "[(2, 4, 2, 1), (2, 2, 2, 0), (1, 1, 3, 1)]",
        "sage: tiles = [(2,4,2,1), (2,2,2,0),\n....:   (1,1,3,1)]",
        "tiles=[('2','4','2','1'),(\"2\",“2”,‘2’,'0'),\n('1','1',\n'3','1'),\n]",
        "array([[2., 4., 2., 1.],\n [2., 2., 2., 0.],\n [1., 1., 3.000e+00, 1.]])",
        "[\n[\n2,\n4,\n2,\n1\n],\n[2,2,2,0],[1,1,3,1]]",
        "// four words right here\n{{2,4,2,1},{2,2,2,0},{1,1,3,1}};",
        "```text\n2E+00 4 2 1\n2 2 2 0\n1 1 3 1\n```\n",
        "2 4 2 1//first\n2 2 2 0#second\n1 1 3 1```",
        "[2 4 2 1\n 2 2 2 0\n 1 1 3 1]",
        "Right,Top,Left,Bottom\n2,4,2,1\n2,2,2,0\n1,1,3,1\n",
    ] {
        assert_eq!(read(text, Some("ENWS")), Ok(expected()), "{text}");
        for bytes in marked_encodings(text) {
            assert_eq!(read(bytes, Some("enws")), Ok(expected()), "{text}");
        }
    }
}

#[test]
fn a_web_colour_of_any_length_does_not_hide_its_tile() {
    for color in ["#f00", "#ff0000", "#ff000080"] {
        let refusal = read(format!("{color} a {color} a\nb a c a"), Some("NESW")).unwrap_err();
        assert!(refusal.contains(color), "{refusal}");
    }
}

#[test]
fn a_heading_gives_the_order_and_the_weights() {
    assert_eq!(read("E N W S\n2 4 2 1\n2 2 2 0\nE N W S\n1 1 3 1", None), Ok(expected()));
    let two = TileSet::new([["r", "g", "r", "r"], ["g", "g", "r", "g"]]).unwrap();
    for heading in ["U,R,D,L", "u,r,d,l"] {
        assert_eq!(read(format!("{heading}\nr,g,r,r\ng,g,r,g"), None), Ok(two.clone()));
    }
    let weighted = read("weight,name,west,north,east,south\n0.5,x,r,r,g,r\n2,y,g,g,g,r", None);
    assert_eq!(weighted, Ok(two.with_weights([0.5, 2.0]).unwrap()));
    let compass = TileSet::new([["N", "E", "S", "W"], ["S", "W", "N", "E"]]).unwrap();
    assert_eq!(read("north east south west\nN E S W\nS W N E", None), Ok(compass));
}

#[test]
fn colours_may_hold_primes_and_spaces_and_in_quotes_anything() {
    let named = TileSet::new([["0'", "light blue", "#f00", "a=(1,2)"]]).unwrap();
    for text in ["(0' 'light blue' \"#f00\" 'a=(1,2)')", "0',light blue,'#f00',\"a=(1,2)\""] {
        assert_eq!(read(text, Some("NESW")), Ok(named.clone()), "{text}");
    }
    assert_eq!(read("[('', '', '', '')]", Some("NESW")), Ok(TileSet::new([[""; 4]]).unwrap()));
    let long = TileSet::new([["pqpq", "rsrt", "rtps", "psrq"]]).unwrap();
    assert_eq!(read("[('pqpq', 'rsrt', 'rtps', 'psrq')]", Some("NESW")), Ok(long));
    assert_eq!(read("(\u{2212}1, 0, -1, 0)", Some("NESW")), Ok(TileSet::new([[-1, 0, -1, 0]]).unwrap()));
}

#[test]
fn a_list_or_a_board_in_place_of_a_problem_names_what_helps() {
    for (name, text, help) in [
        ("set.txt", "0 1 0 1\n1 0 1 0", "wangbench tiles"),
        ("set.json", "[[0, 1, 0, 1]]", "wangbench tiles"),
        ("board.txt", "..##\n####\n", "the key `board`"),
        ("formula.txt", "1 2 3 0\n1 2 3 0\n1 2 3 0", "p cm13"),
    ] {
        assert_mentions(Input::from_bytes(Path::new(name), text.as_bytes()).unwrap_err(), help);
    }
}

#[test]
fn mistakes_name_their_line_and_cause() {
    for (text, message) in [
        ("0 0 0 0\r\n\r\n1 2 3\r\n4", "line 3: expected the four colours of a tile, but found 3"),
        ("[(0,0,0,0),\n(1,2,3,4,5)]", "line 2: there are 5 columns"),
        ("T = ['pqpq', 'rsrt', 'rtps', 'psrq']", "line 1: four words of four letters are ambiguous"),
        ("WangTileSet(['pqpq', 'rsrt', 'rtps', 'psrq'])", "ambiguous"),
        ("1024\n0 0 0 0", "line 1: expected the four colours of a tile, but found 1"),
        ("pqpq rsrt rtps psrq", "ambiguous"),
        ("a,b,c,d\nlight blue,,red,red", "line 2: column 2 is an empty cell"),
        ("tiles = [(0,1,0,2)]\nwindow = (5,5,5,5)", "line 2: this stands outside the list"),
        ("[(0,1,0,2)]\n(5,5,5,5)", "line 2: this stands outside the list"),
        ("[(0,1,0,2),\n...,\n(5,5,5,5)]", "line 2: \"...\" may be"),
        ("0,1,0,1,0\n1,1,1,1,0", "line 1: there are 5 columns; if one is an index"),
        ("N,E,S,W,cost\n1,1,1,1,0", "line 1: \"cost\" is not the name of a side"),
        ("N,E,S,W,weight\n1,1,1,1,much", "line 2: the weight \"much\""),
        ("N E S W\nS W N E", "line 1: this row may be a heading or a tile"),
        ("[((0,1),0,0,0), (1,1,1,1)]", "line 1: expected a colour; one with a bracket"),
        ("[(0,0,0,0),\n(1,2,3,4),", "line 1: a bracket is never closed"),
        ("(0,0,0,0),\n(1,2,3,4)]", "line 2: a bracket is closed that was never opened"),
        ("0 0 0 '0\n", "line 1: a quote is never closed"),
        ("n=0 e=1 s=0 w=1", "line 1: expected a colour"),
        ("0 0 0 0\n#N/A,1,1,1", "line 2: \"#N/A\" may be"),
        ("red red red red\n#ff0000 red red red", "line 2: \"#ff0000\" may be"),
        ("0 0 0 0\n1 NaN 1 1", "line 2: \"NaN\" may be"),
        ("north,east,south,west\n", "lists no tiles"),
        ("My favourite 3 tiles\n0 0 0 0\n1 1 1 1", "line 1: these four words look like a heading"),
        ("from slabbe import WangTileSet\n[('a','a','a','a')]", "line 1: this stands outside the list"),
        ("E N W S\n0 0 0 0", "line 1: the heading names the sides in another order"),
        ("0\0 0 0 0", "line 1: a colour has bytes that are not text"),
        ("# nothing\n", "lists no tiles"),
        (r#"{"tiles": [[0, 0, 0, 0]]}"#, "--order describes a list"),
    ] {
        assert_mentions(read(text, Some("NESW")).unwrap_err(), message);
    }
    assert_mentions(read("0 0 0 0", None).unwrap_err(), "needs --order");
    assert_eq!(read("0 0 0 0\n".repeat(MAX_TILES), Some("NESW")).unwrap().len(), MAX_TILES);
    assert_mentions(
        read("0 0 0 0\n".repeat(MAX_TILES + 1), Some("NESW")).unwrap_err(),
        "more than the limit",
    );
}

#[test]
fn a_set_is_named_by_a_built_in_name_a_problem_or_a_formula() {
    assert_eq!(read_tile_set(Path::new("Kari"), None).unwrap(), builtin::tile_set("kari").unwrap());
    assert_mentions(read_tile_set(Path::new("karri"), None).unwrap_err(), "the sets are yang-zhang, ");
    let formula = in_package("corpus/formulas/pipeline_sat.cm13");
    assert_eq!(read_tile_set(&formula, None).unwrap(), builtin::tile_set("yang-zhang").unwrap());

    let weighted = expected().with_weights([1.0, 0.25, 3.0]).unwrap();
    let mut file = Vec::new();
    weighted.write_json(&mut file).unwrap();
    assert_eq!(read(file, None), Ok(weighted));
}
