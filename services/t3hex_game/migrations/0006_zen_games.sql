-- Each person's games in play against Zen, for the limit on them.
CREATE INDEX games_against_zen ON game.games (
    (CASE WHEN top_bottom_id LIKE 'zen-%' THEN left_right_id ELSE top_bottom_id END)
) WHERE end_ms IS NULL AND (top_bottom_id LIKE 'zen-%' OR left_right_id LIKE 'zen-%');
