//! The tag bytes of the messages to and from a JVM. A test checks that the Java host has the same values.

macro_rules! tags {
    ($($name:ident = $value:literal),* $(,)?) => {
        $(pub const $name: u8 = $value;)*
        #[cfg(test)]
        const ALL: &[(&str, u8)] = &[$((stringify!($name), $name)),*];
    };
}

tags! {
    // Requests.
    BRIEF = 0, DESCRIBE = 1, SET = 2, TURN = 3, END_BATTLE = 4, INSPECT = 5, SKIPPED = 6, RESET = 7,
    // Replies.
    DESCRIPTION = 0, ORDERS = 1, DONE = 2, FAULT = 3, COLLAPSE = 4, MEMORY = 5,
    // How the round stands for the robot.
    ALIVE = 0, DEAD = 1, WON = 2, STALLED = 3,
    // Events.
    END = 0, SCANNED = 1, FIRED = 2, BULLET_HIT = 3, BULLET_MISSED = 4, BULLETS_MET = 5, STRUCK = 6, HIT_WALL = 7,
    HIT_TANK = 8, DIED = 9, MESSAGE = 10, INPUT = 11,
    // Painted figures.
    LINE = 0, CIRCLE = 1, TEXT = 2,
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::reply::JvmReply;
    use super::super::toolchain::HOST;

    #[test]
    fn the_java_host_gives_every_tag_the_same_number() {
        let host: String = HOST.files().filter_map(|file| file.contents_utf8()).collect();
        for (name, value) in super::ALL {
            let start = format!(" {name} = ");
            let numbers = host.split(&start).skip(1).map(|rest| rest.split([',', ';']).next().unwrap());
            assert_eq!(numbers.collect::<Vec<_>>(), [value.to_string()], "{name}");
        }
    }

    #[test]
    fn the_java_host_lists_what_a_robot_can_await_in_the_same_order() {
        let source = HOST.get_file("Awaited.java").and_then(|file| file.contents_utf8()).unwrap();
        let names = source.split_once("enum Awaited {").unwrap().1.replace(['_', '}', ' ', '\n'], "");
        assert_eq!(names, crate::bot::Awaited::ALL.map(|awaited| format!("{awaited:?}").to_uppercase()).join(","));
    }

    #[test]
    fn any_reply_is_read_or_refused_and_an_unknown_kind_is_refused() {
        let mut rng = crate::rng::RngStreamId::Shuffle.of(1);
        for _ in 0..5000 {
            // Mostly zeros, so that lengths are often small enough for the reader to get past them.
            let byte = |_| if rng.random_bool(0.9) { 0 } else { rng.random_range(0..8) };
            let message: Vec<u8> = (0..150).map(byte).collect();
            assert!(JvmReply::read(&message).is_err() || message[0] <= super::MEMORY, "{message:?}");
        }
    }
}
