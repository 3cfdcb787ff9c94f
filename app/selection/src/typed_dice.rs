//! Real dice, as the players type or click their faces.

/// Reads the first faces of dice with these `sides`. Small dice need no spaces between them, and a d10's 0 is its 10.
pub(crate) fn read(typed: &str, sides: &[i32]) -> Result<Vec<u16>, String> {
    let mut faces = Vec::new();
    for mut word in typed.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty())
    {
        if !word.bytes().all(|letter| letter.is_ascii_digit()) {
            return Err(format!("\"{word}\" is not a face; type numbers only"));
        }
        while !word.is_empty() {
            let too_many = || format!("That is too many faces; give {}", sides.len());
            let highest = sides.get(faces.len()).ok_or_else(too_many)?.unsigned_abs();
            let length = match highest {
                10 if word.starts_with("10") => 2,
                ..=10 => 1,
                _ => word.len(),
            };
            let (digits, rest) = word.split_at(length);
            let face = digits.parse::<u16>().ok().map(|face| if (face, highest) == (0, 10) { 10 } else { face });
            let face = face.filter(|&face| (1..=highest).contains(&face.into()));
            faces.push(face.ok_or_else(|| format!("A d{highest} cannot show {digits}; give 1 to {highest}"))?);
            word = rest;
        }
    }
    Ok(faces)
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn faces_are_read_in_one_run_or_apart() {
        assert_eq!(read("3461", &[6; 5]), Ok(vec![3, 4, 6, 1]));
        assert_eq!(read(" 3, 4 ", &[6, -6]), Ok(vec![3, 4]));
        assert_eq!(read("1004", &[10, 10, 6]), Ok(vec![10, 10, 4]));
        assert_eq!(read("17 2", &[20, 6]), Ok(vec![17, 2]));
    }

    #[test]
    fn an_impossible_face_names_the_die() {
        assert_eq!(read("37", &[6, 6]).unwrap_err(), "A d6 cannot show 7; give 1 to 6");
        assert_eq!(read("123", &[6, 6]).unwrap_err(), "That is too many faces; give 2");
        assert!(read("999999", &[20]).is_err() && read("½", &[6]).is_err());
    }
}
