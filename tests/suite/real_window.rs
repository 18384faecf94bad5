//! The real binary in a real window. It needs Xvfb, xdotool, ImageMagick and a Vulkan driver:
//! `cargo test -- --ignored`.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::support::{binary, run};

const WIDTH: usize = 1280;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

struct Screen(String);

impl Screen {
    fn run(&self, line: &str) -> Vec<u8> {
        let mut words = line.split(' ');
        let output =
            Command::new(words.next().unwrap()).args(words).env("DISPLAY", &self.0).output();
        output.unwrap_or_else(|error| panic!("{line}: {error}")).stdout
    }

    /// Waits for enough pixels of a colour in these rows and columns, and returns their middle.
    fn wait_for(
        &self,
        what: &str,
        [left, top, right, bottom]: [usize; 4],
        is_it: fn([u8; 3]) -> bool,
        least: usize,
    ) -> (usize, usize) {
        for _ in 0..240 {
            let (x, y, count) = self.look([left, top, right, bottom], is_it);
            if count >= least {
                return (x / count, y / count);
            }
            thread::sleep(Duration::from_millis(250));
        }
        panic!("{what} never appeared");
    }

    fn look(
        &self,
        [left, top, right, bottom]: [usize; 4],
        is_it: fn([u8; 3]) -> bool,
    ) -> (usize, usize, usize) {
        let bytes = self.run("import -window root -depth 8 rgb:-");
        let places = bytes
            .as_chunks()
            .0
            .iter()
            .enumerate()
            .filter(|(_, pixel)| is_it(**pixel))
            .map(|(n, _)| (n % WIDTH, n / WIDTH));
        let inside = places.filter(|(x, y)| (left..right).contains(x) && (top..bottom).contains(y));
        inside.fold((0, 0, 0), |sums, (x, y)| (sums.0 + x, sums.1 + y, sums.2 + 1))
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_click_draws_the_line_and_the_button_moves_the_unit() {
    let mut server = Command::new("Xvfb");
    server
        .args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"])
        .stdout(Stdio::piped());
    let mut server = Running(server.spawn().unwrap());
    let mut display = ":".to_owned();
    BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut display).unwrap();
    let screen = Screen(display.trim().into());
    let folder = tempfile::tempdir().unwrap();

    // Tiles are 96 pixels wide in a map this small.
    let lane =
        r#"(version: 1, name: "Lane", map: ["......."], units: [(name: "Scout", at: (0, 0))])"#;
    std::fs::write(folder.path().join("lane.ron"), lane).unwrap();
    let mut game = binary(&folder);
    let _game = Running(
        game.arg("lane.ron")
            .env("DISPLAY", &screen.0)
            .env("XDG_DATA_HOME", folder.path())
            .spawn()
            .unwrap(),
    );

    let blue = |[red, green, blue]: [u8; 3]| red < 70 && green < 130 && blue > 150;
    let gold = |[red, green, blue]: [u8; 3]| red > 235 && (190..235).contains(&green) && blue < 130;
    screen.wait_for(
        "the board",
        [0, 100, 1040, 600],
        |[red, green, _]| green > 150 && red < green,
        20_000,
    );
    let button = screen.wait_for("the button", [1060, 640, 1280, 720], gold, 4000);
    let (x, y) = screen.wait_for("the unit", [0, 100, 1040, 600], blue, 800);

    let next_tile = [x + 60, y - 20, x + 130, y + 20];
    assert_eq!(screen.look(next_tile, gold).2, 0);
    screen.run(&format!(
        "xdotool mousemove {} {y} click 1 mousemove {} {}",
        x + 5 * 96,
        button.0,
        button.1
    ));
    screen.wait_for("the line", next_tile, gold, 200);
    screen.run("xdotool click 1");
    screen.wait_for(
        "the unit, two tiles on",
        [x + 2 * 96 + 10, 100, x + 2 * 96 + 48, 600],
        blue,
        200,
    );
    assert_eq!(screen.look([0, 100, x + 96, 600], blue).2, 0);
}

#[test]
fn with_no_display_the_game_says_so_in_a_sentence() {
    let run = run(".", "");
    assert!(
        run.status == Some(2)
            && run.err.contains("needs a display")
            && !run.err.contains("panicked"),
        "{}",
        run.err
    );
}
