"""The least role for each RPC. A server does not start with an RPC that is missing here."""

from everwhen.hosting.auth.caller import Role

_RPCS = {
    Role.ANYONE: """
        RegisterClient GetClient GrantAccess ExchangeCode RefreshTokens RevokeToken
    """,
    Role.READER: """
        GetCaller GetStatus GetSpace GetOverview ListSpaces Settle SettleIndex Watch
        Search GetContext GetItems GetEpisode ListEpisodes ResolveId
        GetSummary ListSummaries ListBlocks ListBlockVersions
        QueryFacts GetFact GetHistory ListConflicts ListAttributeRules
        GetRelated FindPath GetProfile ListMergeProposals
        GetPolicy PreviewPolicy GetRun ListRuns ListRunChanges
        ListTenantConflicts
    """,
    Role.WRITER: """
        AddEpisodes RecordFacts InvalidateFact ChangeFact CorrectFact RetractFact UndoChange
        EditBlock SetBlock DeleteBlock ArchiveItems UnarchiveItems GiveFeedback Consolidate
    """,
    Role.REVIEWER: """
        PinFact UnpinFact ResolveConflict MergeEntities SplitEntities SetAttributeRule UndoRun
        ListJournal VerifyJournal DiffFacts ListErasures GetReceipt ListReceipts
    """,
    Role.ADMIN: """
        Erase SetPolicy UpdateSpace DeleteSpace ExportSpace RestoreSpace
        CreateKey ListKeys RevokeKey
        GetDefaults UpdateDefaults SetDefaultAttributeRule SettleDefaults
    """,
    Role.OPERATOR: """
        WeighFacts FlushRecalls Tidy ListDueSpaces StartRun RunStep FinishRun
        GetLimits UpdateLimits
    """,
}

LEAST_ROLES = {name: role for role, names in _RPCS.items() for name in names.split()}
