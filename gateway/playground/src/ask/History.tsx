import { useEffect, useState } from "preact/hooks";
import { linkTo } from "../shell/route";
import { useWorkspace } from "../shell/workspace";
import { matcher } from "../ui/format";
import { Field, FormDialog } from "../ui/FormDialog";
import { Icon, IconButton } from "../ui/Icon";
import { SearchBox } from "../ui/SearchBox";
import { Loaded } from "../ui/states";
import { usePages } from "../ui/usePages";
import { useView } from "../ui/useView";

interface Conversation {
  id: number;
  title: string | null;
}

const PAGE_SIZE = 100;
const SEARCHABLE_FROM = 10;

export function History({ current, folded, onNew }: { current?: string; folded: boolean; onNew: () => void }) {
  const { client, namespace } = useWorkspace();
  const conversations = useView<Conversation>("conversations", { select: "id,title", order: "-id" });
  const { value: all = [], reload } = conversations;
  const [search, setSearch] = useState("");
  const [renaming, setRenaming] = useState<Conversation>();
  const [deleting, setDeleting] = useState<Conversation>();
  const matches = matcher(search);
  const { shown, pager } = usePages(
    all.filter(({ title }) => matches(title)),
    PAGE_SIZE,
  );
  useEffect(reload, [current, reload]);

  const remove = async ({ id }: Conversation) => {
    await client.call("drop_conversation", { conversation: id });
    reload();
    if (String(id) === current) {
      location.replace(linkTo(namespace.name, "ask"));
    }
  };

  return (
    <aside class={`side ${folded ? "folded" : ""}`} aria-label="Conversations">
      <a class="button" href={linkTo(namespace.name, "ask")} onClick={onNew}>
        <Icon name="plus" />
        New conversation
      </a>
      {(all.length >= SEARCHABLE_FROM || search) && (
        <SearchBox label="Search conversations" value={search} onInput={setSearch} />
      )}
      <Loaded from={conversations}>
        {() =>
          all.length === 0 ? (
            <p class="note">Your conversations are kept here. Only your role can see them.</p>
          ) : (
            <ul class="side-list">
              {shown.map((conversation) => (
                <li key={conversation.id}>
                  <a
                    href={linkTo(namespace.name, "ask", conversation.id)}
                    aria-current={String(conversation.id) === current ? "page" : undefined}
                  >
                    {conversation.title ?? "Untitled"}
                  </a>
                  <span class="on-hover">
                    <IconButton icon="edit" label="Rename" onClick={() => setRenaming(conversation)} />
                    <IconButton icon="trash" label="Delete" onClick={() => setDeleting(conversation)} />
                  </span>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {pager}
      {renaming && (
        <FormDialog
          title="Rename the conversation"
          action="Rename"
          onSubmit={(values) =>
            client.call("rename_conversation", { conversation: renaming.id, title: values("title") }).then(reload)
          }
          onClose={() => setRenaming(undefined)}
        >
          <Field name="title" label="Title" value={renaming.title} />
        </FormDialog>
      )}
      {deleting && (
        <FormDialog
          title="Delete the conversation?"
          action="Delete"
          danger
          onSubmit={() => remove(deleting)}
          onClose={() => setDeleting(undefined)}
        >
          <p>“{deleting.title ?? "Untitled"}” will be gone for good. Its questions stay in the question log.</p>
        </FormDialog>
      )}
    </aside>
  );
}
