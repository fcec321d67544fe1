//! Numbers in sentences.

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 island`, `2 islands`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A length with its unit, rounded for reading.
pub fn length_in(length: f64, unit: &str) -> String {
    if unit == "steps" {
        return counted(length as u64, "step");
    }
    if unit == archipel_io::COST_UNIT {
        return format!("a cost of {}", length_in(length, "").trim_end());
    }
    let decimals = (3.0 - length.log10().floor()).clamp(1.0, 24.0) as usize;
    format!("{} {unit}", format!("{length:.decimals$}").trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::length_in;

    #[test]
    fn lengths_keep_four_digits_and_their_zeros() {
        let said = [0.0, 120.0, 2f64.sqrt(), 20_003.94, 0.000_123_456]
            .map(|length| length_in(length, "m"));
        assert_eq!(said, ["0 m", "120 m", "1.414 m", "20003.9 m", "0.0001235 m"]);
        assert_eq!(
            [1.0, 1200.0].map(|length| length_in(length, "steps")),
            ["1 step", "1,200 steps"]
        );
    }
}
