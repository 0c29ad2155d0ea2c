-- Git's name for the worktree in which an agent registered: empty for the main one, null if unknown.
ALTER TABLE agents ADD COLUMN worktree TEXT;

-- A claim says whether it came by a handoff.
UPDATE agents SET scope = (
    SELECT json_group_array(json_set(claim.value, '$.received', json(iif(EXISTS (
        SELECT 1 FROM handoffs, json_each(handoffs.scope) AS file
        WHERE accepted AND recipient = agents.id AND file.value ->> 'glob' = claim.value ->> 'glob'
    ), 'true', 'false'))) ORDER BY claim.key)
    FROM json_each(agents.scope) AS claim
);
