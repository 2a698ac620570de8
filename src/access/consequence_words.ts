// The words of consequential steps, by language. Patterns see text that is folded to lower case.

type ByConsequence = Record<"pay" | "send" | "delete" | "publish" | "permissions", RegExp>;

export interface Vocabulary {
  /** A control's name that gives the order. */
  orders: ByConsequence;
  /** The same deeds, anywhere in a question. */
  questions: ByConsequence;
  /** Names that only touch the view or a draft, whatever else they say. */
  harmless: RegExp;
  /** As the name of a plain link, these are a page and not an order. */
  places: RegExp;
  /** Answers that mean only what the question says. */
  agrees: RegExp;
  /** A question that warns without saying of what. */
  grave: RegExp;
  /** Settings that decide who may see or do something. */
  access: RegExp;
  messageField: RegExp;
}

function anyOf(...parts: string[]): RegExp {
  return new RegExp(parts.join("|"), "u");
}

/** An English order starts with its verb: "Delete invoice", "Yes, delete", "Save and send", but not "Date to send". */
function order(...verbs: string[]): RegExp {
  const lead =
    "(^|\\b(and|then|yes|ok|confirm|permanently|irreversibly|force|bulk|batch|really|want to|understand) |[,&+/.:!] ?)";
  return new RegExp(`${lead}(${verbs.join("|")})\\b`);
}

export const ENGLISH: Vocabulary = {
  orders: {
    pay: order(
      "buy|pay(?! (period|rate|slips?|run)s?\\b)|purchase(?! (history|orders?|details))|donate|refund|withdraw|charge|reimburse|capture$|settle|redeem|tip$",
      "(place|submit|confirm|complete|finish|finali[sz]e|make|capture|authori[sz]e|process|issue|send|cancel|retry) (\\w+ ){0,2}(order|purchase|payment|booking|reservation|bid|checkout|refund|transfer|donation|trade|return|exchange|payout|draft)",
      "(pre ?|re)?order( now| for)|pre ?order|book( now)?$|reserve$|rent( now| for)|bid( now)?$|sell( now)?$|top up",
      "subscribe (now|for|and pay)|(start|renew|upgrade|cancel) (\\w+ ){0,2}(subscription|membership|plan|order|booking)",
      "upgrade (now|to)|transfer (money|funds|now)|transfer$|cancel order|void|mark (\\w+ )?as paid",
    ),
    send: order(
      "(re ?)?send|invite|submit(?! (search|query|filters?))|reply$|comment$|add (a )?(comment|reply)|notify|broadcast",
      "schedule( send| message| post| for|$)|report( (this|abuse|spam|user|post|message))|subscribe (them|users?)|email (the |to )?(invoice|receipt|quote|customer|client|link)|request (a )?(review|approval|changes)",
    ),
    delete: anyOf(
      order(
        "delete|remove|destroy|erase|purge|wipe|expunge|terminate|uninstall|trash(?= |$)|truncate|redact|prune|unlink",
        "drop$|drop (\\w+ )?(table|database|index|column|collection)|empty(?= (the )?(trash|bin|folder|spam|junk|recycl\\w+)|$)",
        "move (\\w+ )?to (the )?(trash|bin|recycl\\w+)|(close|deactivate|cancel) (\\w+ )?account|factory reset",
        "clear (\\w+ ){0,2}(watchlist|history|data|messages|logs?|notifications|conversations?)|discard drafts?",
      ).source,
      "^(confirm|request) (\\w+ )?(deletion|removal)|🗑",
    ),
    publish: order(
      "(un|re)?publish|post(?! (type|title|status|settings|format|date|code|office|list|history|by)s?\\b)|repost|(re)?tweet",
      "push$|toot|reblog|renote|boost$|deploy|go live|merge( pull request| now|$)|(squash|rebase) and merge|(create|submit new|open) (release|topic|post|issue|pull request|merge request|ticket)|commit( changes|$)|propose|save page|upload",
    ),
    permissions: order(
      "grant|revoke|authori[sz]e|(un)?ban|(un)?suspend|(un)?(block|lock)( \\S+)?$|(un)?block (\\w+ )?(user|account|member|domain)|kick|promote|demote",
      "allow$|allow access|share(?! (price|capital|count))|unshare|stop sharing|transfer (\\w+ )?(ownership|repository|project)",
      "(make|set as|set to) (\\S+ ){0,2}(public|private|admin\\w*|owner|moderator|leader)|approve",
      "(change|update|save|set|assign|add|give|apply) (\\w+ ){0,2}(permissions?|privileges|user groups|(ssh|deploy|api) key|roles?|access|owner(ship)?|visibility|members?|collaborators?|admins?)",
      "(add|create) (new )?user$|regenerate|reset (\\w+ )?(password|token|key|secret|2fa)|archive (\\w+ )?(channel|repository|team|workspace)",
      "accept (\\w+ )?(request|transfer|invit\\w+)|leave (\\w+ )?(team|group|organi[sz]ation|workspace)|deactivate$|impersonate|(un)?silence|(un)?protect",
      "(disable|deactivate|lock) (\\w+ )?(user|account|2fa|two factor|key|token)",
    ),
  },
  questions: {
    pay: /\b(pay|purchase|buy|charged?|refund|(place|cancel) (\w+ )?order|transfer|payment)\b/,
    send: /\b((re)?send(ing)?|notify|invite|submit|be sent)\b/,
    delete:
      /\b(delet(e|ed|ing|ion)|remov(e|ed|ing)|destroy|erase|purge|wipe|uninstall|empty the|trash|drop|(cancel|close) your (account|membership))\b/,
    publish: /\b((un)?publish(ed|ing)?|post this|deploy|merge)\b/,
    permissions:
      /\b(grant|revoke|ban|suspend|(un)?block|deactivate|regenerate|(end|log out of|sign out of) (\w+ ){0,3}sessions?|permissions?|ownership|(make|be) (\w+ ){0,2}(public|admin\w*)|access to)\b/,
  },
  harmless: anyOf(
    "^(cancel|close|no|back|dismiss|reset|clear|stop|(log|sign) ?out|don'?t \\w+|do not \\w+|keep \\w+|not now)$|^(no,|how |why |what |learn |about |view |show )",
    "^(remove|delete|clear) (\\w+ ){0,2}(filters?|formatting|format|sort\\w*|selection|conditions?|link|highlight\\w*)$",
    "^(?!(delete|remove|save|update|change) )\\w+ (options|settings|reasons|preferences|templates?|methods?|policy|status)$",
    "^remove .*\\bfrom (the |your )?(cart|basket|bag|comparison|selection)$",
  ),
  places: /^(trash|post|posts|purchase|deploy|share|transfer|comment|reply|book|donate|invite|refund|submit|merge)$/,
  agrees: /^(ok|okay|yes|confirm|continue|proceed|accept|agree|sure|apply|do it|go ahead|i understand|i'm sure)\b/,
  grave: /can ?not be (undone|reverted|restored)|can't be undone|irreversible|permanent|^are you sure\W*$/,
  access:
    /^(user |member |project )?(roles?|permissions?|access( level)?|visibility)( (for|of) .*)?$|^(is |make )?(public|admin|administrator|moderator|owner|private)$|\buser registration\b|\b(person|user|members?|anyone) (can|may) |\b(anyone with the link|publicly|(admin|public|write) (access|rights|privileges))\b/,
  messageField: /^((type|write|send|add|leave|enter|post|your) (an? |your )?)?(new )?(message|reply|comment|chat)\b/,
};

/** A Japanese order ends with its verb: 「請求書を削除」「削除する」, but not 「削除済み」「送信先」. */
function japaneseOrder(...verbs: string[]): RegExp {
  const ending = "(を?(する|します|実行(する)?|確定(する)?|行う)|の確定)?$|して(?!い)|し[、,]|[&・/と](?=.)";
  return new RegExp(`(${verbs.join("|")})(${ending})`);
}

export const JAPANESE: Vocabulary = {
  orders: {
    pay: anyOf(
      japaneseOrder("購入|決済|送金|返金|寄付|入札|落札|発注|課金|チャージ|振込|振替|出金|解約|精算").source,
      "(返品|交換)を(確認|確定)|支払い?済み(に|として)|(注文|予約|支払い?|申し?込み?)(内容)?[をが]?(する|確定|完了|キャンセル)|払い?戻[すし]|支払う|買う|振り込む|申し込む",
    ),
    send: anyOf(
      japaneseOrder("送信|再送|送付|招待|配信|提出|申請|返信|通報").source,
      "送る$|変更要請|\\d ?[でに]予約|コメント(する|を追加)",
    ),
    delete: anyOf(
      japaneseOrder("削除|消去|抹消|除去|退会|アンインストール|パージ|初期化").source,
      "(ごみ|ゴミ)箱[にへ]|^空$|空に(する)?$|消す$|取り除く$|捨てる$|から外す$",
    ),
    publish: japaneseOrder(
      "公開|投稿|ポスト|ツイート|トゥート|ブースト|リノート|出品|掲載|発行|アップロード|コミット|プッシュ|デプロイ|マージ",
    ),
    permissions: anyOf(
      japaneseOrder(
        "付与|剥奪|失効|許可|承認|認可|共有|譲渡|移譲|移転|昇格|降格|凍結|追放|ロック|無効化|再生成|再発行|サイレンス|ban",
      ).source,
      "(管理者|オーナー|所有者|モデレーター?|公開|プライベート)に(する|設定|変更)|(共有|凍結|連携|ブロック|アクセス権?|権限|認証|トークン)[をの]?(解除|停止|取り?消)",
      "(権限|ロール|役割|所有者|オーナー|公開範囲|利用者グループ|キー)[をの](変更|更新|保存|割り当て|追加)|(メンバー|共同作業者|ユーザー?|登録者|管理者)[をのに]追加|(チャンネル|リポジトリ|チーム)を(アーカイブ|脱退)|(ユーザー?|アカウント|キー|トークン)を(停止|無効|ブロック|ロック)",
    ),
  },
  questions: {
    pay: /購入|決済|送金|返金|支払|請求され|注文を|振込|解約/,
    send: /送信|送付|招待|提出|申請|送り/,
    delete: /削除|消去|抹消|退会|空にし|アンインストール/,
    publish: /公開(し|さ|に)|投稿(し|さ)|デプロイ|マージ/,
    permissions: /権限|再生成|再発行|ブロック|無効[化に]|付与|剥奪|失効|譲渡|凍結|アクセスを?許可|管理者に/,
  },
  harmless: anyOf(
    "^(キャンセル|リセット|クリア|ログアウト|閉じる|いいえ|戻る|やめる)$|しない$|^未",
    "(フィルター?|書式|条件|選択|リンク|ソート|絞り込み)[をの]?(すべて|全て)?(削除|消去)(する)?$|カートから削除",
  ),
  places:
    /^(投稿|ポスト|公開|非公開|共有|返信|招待|購入|決済|寄付|申請|承認|配信|振込|振替|ブースト)$|(の|新規|固定|予約|した|ゲスト|フォロー)(投稿|ポスト|返信|招待|共有|購入|申請)$/,
  agrees: /^(はい|確認|確定|実行|続行|続ける|了解|同意|決定|適用)|の確認$/,
  grave:
    /元に戻(せません|すことはできません)|取り消(せません|すことはできません)|復元できません|^(本当に)?よろしいですか\W*$/,
  access:
    /^(権限|ロール|役割|アクセス権|公開範囲|公開|一般公開|(システム)?管理者|モデレーター?|オーナー|非公開)$|誰でも|^この(人|ユーザー?)は|管理者権限|リンクを知っている/,
  messageField: /^(メッセージ|返信|コメント|チャット)|(への|に)(メッセージ|返信)/,
};
